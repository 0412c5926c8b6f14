"""Find hard negatives: good sentences in which a student wants a move only because it misparses them."""

from collections.abc import Iterable, Iterator, Sequence

import torch

from ...nn.batching import bounded_batches
from ...reorder.base import Pair, ReorderNetwork
from ...reorder.draft import Draft
from ...reorder.parse import Parse, parse_drafts
from ...reorder.search import subtree_starts
from ...text.sentences import as_one_sentence
from ..gold import Bunsetsu, Document

_LEAST_WISH = 0.3


@torch.inference_mode()
def hard_negatives(student: ReorderNetwork, taught: Iterable[Document]) -> Iterator[Document]:
    """Of sentences with a teacher's tree."""
    drafts = ((Draft.of(sentence), row) for row in taught if (sentence := as_one_sentence(row[0])))
    for batch in bounded_batches(drafts, lambda item: len(item[0])):
        parsed = parse_drafts(student, [draft for draft, _ in batch], read_commas=True)
        scores = student.score_actions(*parsed, moves=True)
        for (_, (text, annotation)), parse, swaps in zip(batch, scores.parses, scores.swaps, strict=True):
            moved = {at for pair, chances in swaps.items() if chances[Pair.SWAPPED] >= _LEAST_WISH for at in pair}
            if moved and not {_phrase(parse, at) for at in moved} <= _phrases(annotation.trees[0]):
                yield text, annotation


def _phrase(parse: Parse, at: int) -> tuple[int, int, int]:
    """Where its subtree, the bunsetsu after it and its head start."""
    return parse.start(parse.starts[at]), parse.start(at + 1), parse.start(parse.heads[at])


def _phrases(tree: Sequence[Bunsetsu]) -> set[tuple[int, int, int]]:
    starts = subtree_starts([bunsetsu.head for bunsetsu in tree])
    return {(tree[first].start, own.end, tree[own.head].start) for first, own in zip(starts, tree, strict=True)}
