"""Align a gold arrangement with the network's own words, and compute the training loss."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import singledispatch
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from torch import Tensor
from torch.nn import functional

from ..gold import Arrangement
from ..text.sentences import as_one_sentence
from .draft import Draft
from .network import ActionScorer
from .parser import Parse
from .proposal import Pair, ReorderNetwork
from .search import subtree_starts
from .state_classifier import ACTIONS, StateClassifier, bunsetsu_texts
from .transitions import State, oracle

# Under this key of `user_data` a reference Doc names the one step of its derivation that is to be learnt.
STEP = "ja_pas_step"


class _Target(NamedTuple):
    draft: Draft
    sizes: list[int]
    heads: list[int]
    order: list[int]
    commas: list[bool]
    traits: list[tuple[bool, bool, bool]]
    step: int | None


def _align(text: str, gold: Arrangement, step: int | None) -> _Target | None:
    if not (sentence := as_one_sentence(text)):
        return None
    draft = Draft.of(sentence)
    sizes = draft.sizes(gold.ends)  # a bunsetsu that is left without a word merges into the next
    kept = sorted(sizes)
    last = len(kept) - 1
    return _Target(
        draft,
        [sizes[at] for at in kept],
        [*(min(bisect_left(kept, gold.heads[at]), last) for at in kept[:-1]), -1],
        [*(kept.index(at) for at in gold.order if at in kept[:-1]), last],
        [gold.commas[at] for at in kept],
        [(not gold.roles[at], gold.roles[at] == "adnominal", gold.verbal[at]) for at in kept],
        step,
    )


def reorder_loss(network: ReorderNetwork, sentences: Sequence[tuple[str, Arrangement, int | None]]) -> Tensor | None:
    targets = [target for sentence in sentences if (target := _align(*sentence))]
    if not targets:
        return None
    drafts, sizes, heads, _, _, traits, _ = zip(*targets, strict=True)
    words, boundaries = network.encode([d.words for d in drafts], [bool(c) for d in drafts for c in d.commas])
    parse = network.parse(words, sizes)
    arcs = [(s, dependent, head) for s, tree in enumerate(heads) for dependent, head in enumerate(tree[:-1])]
    loss = (
        _binary(boundaries, [at == 0 for sentence in sizes for size in sentence for at in range(size)])
        - parse.arcs[parse.sizes.new_tensor(arcs).view(-1, 3).unbind(1)].sum()
        + 0.3 * _binary(parse.traits, [row for sentence in traits for row in sentence])
    )
    return loss / len(words) + _action_loss(network, parse, targets)


@singledispatch
def _action_loss(network: ReorderNetwork, parse: Parse, targets: list[_Target]) -> Tensor:
    raise NotImplementedError(f"{type(network).__name__} has no loss")


@_action_loss.register
def _swap_and_comma_loss(network: ActionScorer, parse: Parse, targets: list[_Target]) -> Tensor:
    _, _, heads, orders, commas, *_ = zip(*targets, strict=True)
    # Swaps are learnt on the network's own trees, so that their scores allow for its parsing errors.
    trees = parse.trees()
    pairs, swaps = network.swaps(parse, trees)
    ranks = [{bunsetsu: place for place, bunsetsu in enumerate(order)} for order in orders]
    starts = [(subtree_starts(own), subtree_starts(gold)) for own, gold in zip(trees, heads, strict=True)]
    classes = []
    for s, earlier, later in pairs:
        inverted = ranks[s][earlier] > ranks[s][later]
        whole = all(starts[s][0][at] == starts[s][1][at] for at in (earlier, later))
        classes.append(inverted + (0 if whole and heads[s][earlier] == heads[s][later] else Pair.KEPT_MISPARSED))
    comma_loss = _binary(network.commas(parse, heads, orders), [comma for sentence in commas for comma in sentence])
    swap_loss = functional.cross_entropy(swaps, parse.sizes.new_tensor(classes), reduction="sum")
    return (swap_loss + 0.7 * comma_loss) / parse.sizes.sum()


@_action_loss.register
def _state_loss(network: StateClassifier, parse: Parse, targets: list[_Target]) -> Tensor:
    states, labels = [], []
    for target in targets:
        texts = bunsetsu_texts(target.draft, pairwise(accumulate(target.sizes, initial=0)))
        state = State(len(texts))
        for step, action in enumerate(oracle(target.heads, target.order, target.commas)):
            if target.step in (None, step):
                states.append((texts, state))
                labels.append(ACTIONS.index(action))
            state = state.apply(action)
    if not states:
        return parse.arcs.new_zeros(())
    logits = network.classify(states)
    return functional.cross_entropy(logits, logits.new_tensor(labels).long())


def _binary(logits: Tensor, labels: list[Any]) -> Tensor:
    wanted = logits.new_tensor(labels).view_as(logits)
    return functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
