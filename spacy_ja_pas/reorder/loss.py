"""Align a gold arrangement with the network's own words, and compute the training loss."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor
from torch.nn import functional

from ..gold import Arrangement
from ..text.sentences import as_one_sentence
from .draft import Draft
from .network import ActionScorer, Pair
from .search import subtree_starts


class _Target(NamedTuple):
    draft: Draft
    sizes: list[int]
    heads: list[int]
    order: list[int]
    commas: list[bool]
    traits: list[tuple[bool, bool, bool]]


def _align(text: str, gold: Arrangement) -> _Target | None:
    if not (sentence := as_one_sentence(text)):
        return None
    draft = Draft.of(sentence)
    # A word belongs to the bunsetsu it ends in; one that is left without a word merges into the next.
    sizes = Counter(bisect_left(gold.ends, min(end, gold.ends[-1])) for end in draft.ends)
    kept = sorted(sizes)
    last = len(kept) - 1
    return _Target(
        draft,
        [sizes[at] for at in kept],
        [*(min(bisect_left(kept, gold.heads[at]), last) for at in kept[:-1]), -1],
        [*(kept.index(at) for at in gold.order if at in kept[:-1]), last],
        [gold.commas[at] for at in kept],
        [(not gold.roles[at], gold.roles[at] == "adnominal", gold.verbal[at]) for at in kept],
    )


def reorder_loss(network: ActionScorer, sentences: Sequence[tuple[str, Arrangement]]) -> Tensor | None:
    targets = [target for text, gold in sentences if (target := _align(text, gold))]
    if not targets:
        return None
    drafts, sizes, heads, orders, commas, traits = zip(*targets, strict=True)
    words, boundaries = network.encode([d.words for d in drafts], [bool(c) for d in drafts for c in d.commas])
    parse = network.parse(words, sizes)
    arcs = [(s, dependent, head) for s, tree in enumerate(heads) for dependent, head in enumerate(tree[:-1])]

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

    def binary(logits: Tensor, labels: list) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            logits, words.new_tensor(labels).view_as(logits), reduction="sum"
        )

    return (
        binary(boundaries, [at == 0 for sentence in sizes for size in sentence for at in range(size)])
        - parse.arcs[parse.sizes.new_tensor(arcs).view(-1, 3).unbind(1)].sum()
        + 0.3 * binary(parse.traits, [row for sentence in traits for row in sentence])
        + functional.cross_entropy(swaps, parse.sizes.new_tensor(classes), reduction="sum")
        + 0.7 * binary(network.commas(parse, heads, orders), [comma for sentence in commas for comma in sentence])
    ) / len(words)
