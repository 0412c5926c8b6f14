"""What `ja_pas_context` stores on a Doc. A field that format 1 lacks has a default."""

from typing import NamedTuple

from .relations import Kind, Modality, Tense, Voice
from .storage import Store

FRAMES = Store("ja_pas_context")
COREFERENCES = Store("ja_pas_context", "coreferences")
BRIDGES = Store("ja_pas_context", "bridges")

# Each record's `start` is an offset in the text; once stored, it counts from the token that holds it.
# Every other offset counts from that start, so it can reach back into an earlier Doc.


class ArgumentRecord(NamedTuple):
    case: str
    text: str
    kind: Kind
    score: float
    distance: int | None = None
    start: int | None = None
    phrase_start: int | None = None
    phrase_end: int | None = None
    head_end: int | None = None
    particle: str | None = None
    active_case: str | None = None
    name: str | None = None  # where it is not `text`


class FrameRecord(NamedTuple):
    start: int
    text: str
    head_length: int  # up to the end of the head word
    lemma: str
    nominal: bool
    voice: Voice
    negated: bool
    arguments: tuple[ArgumentRecord, ...]
    norm: str | None = None
    tense: Tense | None = None
    modality: tuple[Modality, ...] = ()
    sentence: tuple[int, int] | None = None
    is_main: bool = False


class CoreferenceRecord(NamedTuple):
    """A mention with one earlier mention, so that Docs that are joined give whole entities."""

    start: int
    text: str
    antecedent_start: int
    antecedent_text: str
    name: str  # of the entity, from what had been read by then


class BridgeRecord(NamedTuple):
    start: int
    text: str
    argument: ArgumentRecord
