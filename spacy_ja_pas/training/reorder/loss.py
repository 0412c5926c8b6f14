"""Align a gold arrangement with the network's own words, and compute the training loss."""

from bisect import bisect_left
from functools import partial
from typing import Any, NamedTuple, Protocol, runtime_checkable

from spacy.training import Example
from torch import Tensor
from torch.nn import functional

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
    draft: Draft
    sizes: list[int]
    heads: list[int]
    order: list[int]
    commas: list[bool]
    traits: list[tuple[bool, bool, bool]]
    step: int | None


def _align(text: str, gold: Arrangement, step: int | None) -> Target | None:
    if not (sentence := as_one_sentence(text)):
        return None
    draft = Draft.of(sentence)
    sizes = draft.sizes(gold.ends)  # a bunsetsu that is left without a word merges into the next
    kept = sorted(sizes)
    last = len(kept) - 1
    return Target(
        draft,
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


def reorder_loss(pipe: ReorderPipe, examples: list[Example]) -> Tensor | None:
    network, docs = pipe.network, (example.reference for example in examples)
    targets = [target for doc in docs if (target := _align(doc.text, Arrangement.of(doc), doc.user_data.get(STEP)))]
    if not targets:
        return None
    drafts, sizes, heads, _, _, traits, _ = zip(*targets, strict=True)
    words, boundaries = network.encode([d.words for d in drafts], [bool(c) for d in drafts for c in d.commas])
    batch = network.parse(words, sizes)
    arcs = [(s, dependent, head) for s, tree in enumerate(heads) for dependent, head in enumerate(tree[:-1])]
    loss = (
        _binary(boundaries, [at == 0 for sentence in sizes for size in sentence for at in range(size)])
        - batch.arcs[batch.sizes.new_tensor(arcs).view(-1, 3).unbind(1)].sum()
        + 0.3 * _binary(batch.traits, [row for sentence in traits for row in sentence])
    )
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
    comma_loss = _binary(network.commas(batch, heads, orders), [comma for sentence in commas for comma in sentence])
    swap_loss = functional.cross_entropy(swaps, batch.sizes.new_tensor(classes), reduction="sum")
    return (swap_loss + 0.7 * comma_loss) / batch.sizes.sum()


def _binary(logits: Tensor, labels: list[Any]) -> Tensor:
    wanted = logits.new_tensor(labels).view_as(logits)
    return functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
