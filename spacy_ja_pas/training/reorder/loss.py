"""Align a gold arrangement with the network's own words, and compute the training loss."""

from bisect import bisect_left
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy
from spacy.training import Example
from torch import Tensor
from torch.nn import functional

from ...nn.layers import on_device
from ...reorder.base import Pair, ReorderNetwork, sibling_pairs
from ...reorder.component import ReorderPipe
from ...reorder.draft import Draft
from ...reorder.parser import BunsetsuBatch
from ...reorder.search import subtree_starts
from ...text.sentences import as_one_sentence
from ..gold import Arrangement

# Under this key of `user_data` a reference Doc names the one step of its derivation that is to be learnt.
STEP = "ja_pas_step"


class Target(NamedTuple):
    texts: list[str]  # of the bunsetsu
    sizes: list[int]
    heads: list[int]
    order: list[int]
    commas: list[bool]
    traits: list[tuple[bool, bool, bool]]
    step: int | None


def _align(text: str, gold: Arrangement, step: int | None) -> tuple[Draft, Target] | None:
    if not (sentence := as_one_sentence(text)):
        return None
    draft = Draft.of(sentence)
    sizes = draft.sizes(gold.ends)  # a bunsetsu that is left without a word merges into the next
    kept = sorted(sizes)
    last = len(kept) - 1
    words = iter(draft.words)
    return draft, Target(
        ["".join(word.text for word in islice(words, sizes[at])) for at in kept],
        [sizes[at] for at in kept],
        [*(min(bisect_left(kept, gold.heads[at]), last) for at in kept[:-1]), -1],
        [*(kept.index(at) for at in gold.order if at in kept[:-1]), last],
        [gold.commas[at] for at in kept],
        [(not gold.roles[at], gold.roles[at] == "adnominal", gold.verbal[at]) for at in kept],
        step,
    )


@runtime_checkable
class HasOwnLoss(Protocol):
    """A network that is not trained on what its `swaps` and `commas` give."""

    def action_loss(self, batch: BunsetsuBatch, targets: list[Target]) -> Tensor: ...


class Prepared(NamedTuple):
    inputs: tuple[Any, ...]
    arrays: tuple[numpy.ndarray, ...]  # whether each word starts a bunsetsu; rows of sentence, dependent, head; traits
    targets: list[Target]


def prepare_reorder(pipe: ReorderPipe, examples: list[Example]) -> Prepared | None:
    docs = (example.reference for example in examples)
    aligned = [pair for doc in docs if (pair := _align(doc.text, Arrangement.of(doc), doc.user_data.get(STEP)))]
    if not aligned:
        return None
    drafts, targets = zip(*aligned, strict=True)
    arcs = [(s, dependent, head) for s, own in enumerate(targets) for dependent, head in enumerate(own.heads[:-1])]
    arrays = (
        numpy.array([at == 0 for own in targets for size in own.sizes for at in range(size)], numpy.float32),
        numpy.array(arcs, numpy.int64).reshape(-1, 3),
        numpy.array([row for own in targets for row in own.traits], numpy.float32),
    )
    inputs = pipe.network.prepare([d.words for d in drafts], [bool(c) for d in drafts for c in d.commas])
    return Prepared(inputs, arrays, list(targets))


def reorder_loss(pipe: ReorderPipe, prepared: Prepared) -> Tensor:
    network, targets = pipe.network, prepared.targets
    words, boundaries = network.encode_inputs(prepared.inputs)
    is_start, arcs, traits = on_device(prepared.arrays, words.device)
    batch = network.parse(words, [target.sizes for target in targets])
    loss = _binary(boundaries, is_start) - batch.arcs[arcs.unbind(1)].sum() + 0.3 * _binary(batch.traits, traits)
    action_loss = network.action_loss if isinstance(network, HasOwnLoss) else partial(_swap_and_comma_loss, network)
    return loss / len(words) + action_loss(batch, targets)


def _swap_and_comma_loss(network: ReorderNetwork, batch: BunsetsuBatch, targets: list[Target]) -> Tensor:
    _, _, heads, orders, commas, *_ = zip(*targets, strict=True)
    # Swaps are learnt on the network's own trees, so that their scores allow for its parsing errors.
    trees = batch.trees()
    pairs = list(sibling_pairs(trees))
    swaps = network.swaps(batch, trees, pairs)
    ranks = [{bunsetsu: place for place, bunsetsu in enumerate(order)} for order in orders]
    starts = [(subtree_starts(own), subtree_starts(gold)) for own, gold in zip(trees, heads, strict=True)]
    classes = []
    for s, earlier, later in pairs:
        inverted = ranks[s][earlier] > ranks[s][later]
        whole = all(starts[s][0][at] == starts[s][1][at] for at in (earlier, later))
        classes.append(inverted + (0 if whole and heads[s][earlier] == heads[s][later] else Pair.KEPT_MISPARSED))
    logits = network.commas(batch, heads, orders)
    comma_loss = _binary(logits, logits.new_tensor([comma for sentence in commas for comma in sentence]))
    swap_loss = functional.cross_entropy(swaps, batch.sizes.new_tensor(classes), reduction="sum")
    return (swap_loss + 0.7 * comma_loss) / batch.sizes.sum()


def _binary(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
