"""Who did what, for the predicate under the pointer."""

import re
from bisect import bisect_right
from functools import cache
from typing import NamedTuple

from spacy.language import Language

from ..loading import load_pipeline
from ..results.frames import Argument, Frame
from ..results.streams import process
from ..text.protected import Range
from .analysis import Analysis

_CONTEXT_CHARACTERS = 500  # enough for the sentences that the rolling buffer holds
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


class Hovered(NamedTuple):
    frame: Frame
    range: Range


def frame_at(analysis: Analysis, offset: int) -> Hovered | None:
    units = analysis.units
    at = bisect_right(units, offset, key=lambda unit: unit.prose.source_range(unit.offset, unit.offset)[0]) - 1
    if at < 0:
        return None
    prose, start, text = units[at]
    end = start + len(text)
    while at and units[at - 1].prose is prose and start - units[at].offset < _CONTEXT_CHARACTERS:
        at -= 1
    start = units[at].offset
    for frame in process(_pipeline(), prose.shown[start:end])._.pas:
        first, last = prose.source_range(start + frame.predicate.start_char, start + frame.predicate.end_char)
        if first <= offset < last:
            return Hovered(frame, (first, last))
    return None


@cache
def _pipeline() -> Language:
    return load_pipeline(None, {"ja_pas_context": {}})


def described(frame: Frame, *, markdown: bool) -> str:
    def literal(text: str) -> str:
        text = " ".join(text.split())
        return _PUNCTUATION.sub(r"\\\g<0>", text) if markdown else text

    form = [literal(frame.lemma), "negated" * frame.negated, frame.voice * (frame.voice != "active"), frame.tense]
    strong = "**" * markdown
    title = f"{strong}{literal(frame.predicate.text)}{strong} ({', '.join(filter(None, [*form, *frame.modality]))})"
    rows = (f"- {argument.case}: {literal(_words(argument))}{_note(argument)}" for argument in frame.arguments)
    return "\n".join([title, "", *rows]).strip()


def _words(argument: Argument) -> str:
    words = argument.phrase.text if argument.phrase and len(argument.phrase.text) <= 30 else argument.text
    return words if argument.name in words else f"{words} = {argument.name}"


def _note(argument: Argument) -> str:
    return "" if argument.kind in ("overt", "dep") else f" (omitted, {argument.score:.2f})"
