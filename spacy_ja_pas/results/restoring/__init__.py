"""`Doc._.restored_text`: the text with its sure omissions written in."""

from collections.abc import Iterator
from itertools import groupby

from spacy.tokens import Doc

from ...text.edits import replaced
from ...text.sentences import split_sentences
from ..storage import text_of
from .clauses import Clauses
from .insertions import MIN_SCORE, Insertion, insertions_in, omitted
from .quotations import quoted_places
from .wording import is_personal_account

__all__ = ["MIN_SCORE", "Insertion", "insertions", "restore"]


def restore(doc: Doc, min_score: float = MIN_SCORE) -> str:
    """`Doc._.restored_text` at another threshold."""
    return replaced(text_of(doc), ((i.at, i.at, i.text) for i in insertions(doc, min_score)))


def insertions(doc: Doc, min_score: float = MIN_SCORE) -> Iterator[Insertion]:
    """In text order."""
    text = text_of(doc)
    by_sentence = groupby((frame for frame in doc._.pas if not frame.nominal), lambda frame: frame.sentence.end_char)
    frames = {end: list(own) for end, own in by_sentence}
    if not any(a.score >= min_score for own in frames.values() for frame in own for a in omitted(frame)):
        return
    quoted, is_personal = quoted_places(text), is_personal_account(text)
    for sentence in split_sentences(text):
        if own := frames.get(sentence.end):
            yield from insertions_in(Clauses(sentence, own, quoted), min_score, is_personal=is_personal)


Doc.set_extension("restored_text", getter=restore, force=True)
