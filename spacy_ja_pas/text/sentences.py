"""Split a text into sentences of words, with offsets into the text as it was given."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .edits import replaced
from .informal import informal_ends
from .lines import Break, line_breaks, past_list_marker
from .markers import MASK, Marker, find_markers, skip_labels
from .normalize import Normalized, normalize
from .protected import Range, is_inside, protected_ranges
from .words import Word, split_words

# Keeps a sentence within Sudachi's input limit and bounds the parser's memory.
LONGEST_SENTENCE = 3000

_STOP = re.compile(
    r"""。[。!?]*+[」』)]*+
    | (?<![A-Za-z!?])[!?][。!?]*+[」』)]*+(?!と(?!ころ|ても|にかく|りあえず)|って|、|[がをのは](?![ぁ-ん]))
    | (?<=[A-Za-z])[!?]++(?=\ |$)
    | (?<=[a-z]{3})\.(?=\ +[A-Z])""",
    re.VERBOSE,
)
_CLOSED_SPEECH = re.compile(r"[「『].*[。!?][」』]", re.DOTALL)
_CONTINUES_SPEECH = re.compile(r"\s*(?:[、。!?とがをにはもので]|って|など|なん)")
# A space between Latin words separates them; any other is only layout.
_RUN = re.compile(r"[^\s\0]+(?:(?<=[!-~])\s(?=\s*[!-~]))?")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`words[i]` is `source[starts[i]:ends[i]]`. Labels, markers and whitespace are no words."""

    source: str
    start: int  # before its list marker or label, if it has one
    words: list[Word]
    starts: list[int]
    ends: list[int]
    protected: list[Range]
    speaker: str | None = None  # what stands before a colon in its label

    def __len__(self) -> int:
        return len(self.words)

    @property
    def end(self) -> int:
        return self.ends[-1]


class _Text(NamedTuple):
    source: str
    normalized: Normalized
    text: str  # normalised, with its markers masked
    markers: list[Marker]
    protected: list[Range]
    reads_markers: bool

    @classmethod
    def of(cls, source: str, reads_markers: bool = True) -> "_Text":
        normalized = normalize(source)
        markers = list(find_markers(normalized.text)) if reads_markers else []
        text = replaced(normalized.text, ((start, end, MASK * (end - start)) for start, end, _ in markers))
        return cls(source, normalized, text, markers, protected_ranges(text), reads_markers)


def split_sentences(source: str, *, reads_markers: bool = True) -> Iterator[Sentence]:
    """Without `reads_markers`, labels and markers are words like any other."""
    read = _Text.of(source, reads_markers)
    return filter(None, (_sentence(read, start, end) for start, end in _sentence_ranges(read)))


def split_segments(sentences: Iterable[Sentence], longest: int) -> Iterator[list[Sentence]]:
    """Consecutive sentences, as many as fit in `longest` characters and at least one."""
    segment: list[Sentence] = []
    for sentence in sentences:
        if segment and sentence.end - segment[0].start > longest:
            yield segment
            segment = []
        segment.append(sentence)
    if segment:
        yield segment


def sentence_starts(source: str) -> Iterator[tuple[int, bool]]:
    """Where each sentence starts, and whether that is inside brackets that hold several paragraphs."""
    read = _Text.of(source)
    for start, end in _sentence_ranges(read):
        if body := read.text[start:end].lstrip():
            at = end - len(body)
            yield read.normalized.starts[at], is_inside(read.protected, at)


def as_one_sentence(source: str) -> Sentence | None:
    """The whole of `source` as one sentence, or None if it has no word."""
    read = _Text.of(source)
    return _sentence(read, 0, len(read.text))


def _sentence_ranges(read: _Text) -> Iterator[Range]:
    text, protected = read.text, read.protected
    breaks = list(line_breaks(text))
    blocks = [at for at, kind in breaks if kind is Break.BLOCK]
    # Brackets that pair up across blocks hold many sentences.
    whole = [(start, end) for start, end in protected if bisect_left(blocks, start) == bisect_left(blocks, end)]

    cuts = {0, len(text), *blocks}
    cuts.update(at for at, _ in breaks if not is_inside(whole, at))
    cuts.update(stop.end() for stop in _STOP.finditer(text) if not is_inside(whole, stop.start()))
    cuts.update(at for at in informal_ends(text, read.markers) if read.reads_markers and not is_inside(whole, at - 1))
    for start, end in whole:
        opens_sentence = start in cuts or start - 1 in cuts
        if opens_sentence and _CLOSED_SPEECH.fullmatch(text, start, end) and not _CONTINUES_SPEECH.match(text, end):
            cuts.add(end)
    # A marker right after a sentence's end belongs to that sentence.
    for start, end in pairwise(sorted({_past_markers(text, cut) if cut else 0 for cut in cuts})):
        while end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            cut = max(text.rfind(mark, limit - LONGEST_SENTENCE // 2, limit) for mark in "、 \n") + 1 or limit
            yield start, cut
            start = cut
        yield start, end


def _past_markers(text: str, at: int) -> int:
    while text.startswith(MASK, at):
        at += 1
    return at


def _sentence(read: _Text, start: int, end: int) -> Sentence | None:
    source, normalized, text, _, protected, reads_markers = read
    start = body = end - len(text[start:end].lstrip())
    opens_line = not text[max(0, start - 40) : start].rpartition("\n")[2].strip()
    if opens_line and (length := past_list_marker(text[start:end])) and text[start + length : end].strip():
        body = start + length
    body, speaker = skip_labels(text, _past_markers(text, body), end) if reads_markers else (body, None)
    runs = list(_RUN.finditer(text, body, end))
    words, offsets = split_words("".join(run[0] for run in runs).replace("\n", " "))
    if not words:
        return None
    starts: list[int] = []  # of each character that Sudachi was given
    ends: list[int] = []
    for run in runs:
        starts += normalized.starts[run.start() : run.end()]
        ends += normalized.ends[run.start() : run.end()]
    first = bisect_right(protected, body, key=lambda span: span[1])
    last = bisect_left(protected, end, key=lambda span: span[0])
    return Sentence(
        source=source,
        start=normalized.starts[start],
        words=words,
        starts=[starts[at] for at in offsets],
        ends=[ends[at + len(word.text) - 1] for at, word in zip(offsets, words, strict=True)],
        protected=[(normalized.starts[a], normalized.ends[b - 1]) for a, b in protected[first:last]],
        speaker=speaker,
    )
