"""Find hard negatives: good sentences in which a student wants a move only because it misparses them."""

from collections.abc import Iterable, Iterator

import torch

from ...nn.batching import bounded_batches
from ...reorder.base import Pair, ReorderNetwork
from ...reorder.draft import Draft
from ...reorder.parse import Parse, parse_drafts
from ...text.sentences import Sentence
from ..gold import Document
from .trees import parses_of, sure_trees

_LEAST_WISH = 0.4

Phrase = tuple[int, int, int]  # where its subtree, the bunsetsu after it and its head start


def hard_negatives(
    student: ReorderNetwork, teacher: ReorderNetwork, sentences: Iterable[Sentence]
) -> Iterator[Document]:
    """With the teacher's trees. The teacher is slow, so it reads only the sentences that the student would change."""
    wishes = list(_wishes(student, sentences))
    checked = zip(wishes, parses_of(teacher, (sentence for sentence, _ in wishes)), strict=True)
    return sure_trees(parse for (_, moved), parse in checked if moved - _phrases(parse, range(len(parse) - 1)))


@torch.inference_mode()
def _wishes(student: ReorderNetwork, sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, set[Phrase]]]:
    for batch in bounded_batches(map(Draft.of, sentences), len):
        scores = student.score_actions(*parse_drafts(student, batch, read_commas=True), moves=True)
        for parse, swaps in zip(scores.parses, scores.swaps, strict=True):
            if moved := {at for pair, chances in swaps.items() if chances[Pair.SWAPPED] >= _LEAST_WISH for at in pair}:
                yield parse.draft.sentence, _phrases(parse, moved)


def _phrases(parse: Parse, roots: Iterable[int]) -> set[Phrase]:
    return {(parse.start(parse.starts[at]), parse.start(at + 1), parse.start(parse.heads[at])) for at in roots}
