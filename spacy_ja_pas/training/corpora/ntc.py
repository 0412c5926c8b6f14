"""Read an article of the NAIST Text Corpus 1.5, in its `knp` or its `ipa` variant."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..gold import Annotation, Bunsetsu, Phrase, Referent, Slot
from .knp import CorpusError, role_of

_BUNSETSU = re.compile(r"\* \d+ (-?\d+)([DPIA])")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_CASES = {"ga": "ガ", "o": "ヲ", "ni": "ニ"}
_EXOPHORS = {"exo1": "著者", "exo2": "読者", "exog": "不特定:人"}
_COLUMNS = 8


class _Morpheme(NamedTuple):
    text: str
    pos: str
    subpos: str
    conjform: str
    attributes: dict[str, str]

    @property
    def is_predicate(self) -> bool:
        return self.attributes.get("type") == "pred"

    @property
    def is_marked(self) -> bool:
        return self.is_predicate or not self.attributes.keys().isdisjoint(("id", *_CASES))


@dataclass
class _Chunk:
    line: int
    head: int
    relation: str
    morphemes: list[_Morpheme] = field(default_factory=list)

    def phrases(self) -> list[list[_Morpheme]]:
        """The corpus marks words, so a bunsetsu is cut wherever a noun follows a marked word."""
        phrases: list[list[_Morpheme]] = [[]]
        for morpheme in self.morphemes:
            opens_noun = morpheme.pos in ("名詞", "接頭辞", "接頭詞") and not morpheme.subpos.startswith("接尾")
            if opens_noun and any(earlier.is_marked for earlier in phrases[-1]):
                phrases.append([])
            phrases[-1].append(morpheme)
        return phrases


def read_ntc(ntc: str, name: str) -> tuple[str, Annotation]:
    text, bunsetsu = "", 0
    phrases: list[Phrase] = []
    words: list[list[_Morpheme]] = []
    trees: list[list[Bunsetsu]] = []
    for sentence, chunks in enumerate(_sentences(ntc, name)):
        parts = [chunk.phrases() for chunk in chunks]
        lasts = [len(phrases) + sum(map(len, parts[: at + 1])) - 1 for at in range(len(chunks))]
        trees.append([])
        for chunk, own, last in zip(chunks, parts, lasts, strict=True):
            chunk_start = len(text)
            for morphemes in own:
                start, is_last = len(text), len(phrases) == last
                text += "".join(morpheme.text for morpheme in morphemes)
                parent = len(phrases) + 1 if not is_last else -1 if chunk.head < 0 else lasts[chunk.head]
                is_verbal = any(morpheme.is_predicate for morpheme in morphemes)
                is_conjunct = is_last and chunk.relation == "P" and not is_verbal
                particles = tuple(morpheme.text for morpheme in morphemes if morpheme.pos == "助詞")
                phrases.append(Phrase(start, len(text), sentence, bunsetsu, parent, is_conjunct, is_verbal, particles))
                words.append(morphemes)
            is_plain = chunk.head >= 0 and chunk.relation == "D"
            role = role_of(chunk.morphemes, chunks[chunk.head].morphemes) if is_plain else ""
            is_verbal = any(morpheme.is_predicate for morpheme in chunk.morphemes)
            trees[-1].append(Bunsetsu(chunk_start, len(text), chunk.head, role, is_verbal))
            bunsetsu += 1
    if not phrases:
        raise CorpusError(f"{name}:1: no sentence in this file")
    return text, Annotation(phrases, list(_slots(phrases, words)), trees, cases="active")


def _slots(phrases: list[Phrase], words: list[list[_Morpheme]]) -> Iterator[Slot]:
    mentions: dict[str | None, list[int]] = {}
    for number, morphemes in enumerate(words):
        for morpheme in morphemes:
            mentions.setdefault(morpheme.attributes.get("id"), []).append(number)
    for own, morphemes in enumerate(words):
        attributes = {key: value for morpheme in morphemes for key, value in morpheme.attributes.items()}
        for key in filter(attributes.__contains__, _CASES):
            value, home = attributes[key], phrases[own].sentence
            found = [m for m in mentions.get(value, ()) if m != own and phrases[m].sentence <= home]
            # Every mention is right; the one that the tree joins to the predicate, or else the nearest, is expected.
            found.sort(
                key=lambda m: (
                    own != phrases[m].parent and m != phrases[own].parent,
                    home - phrases[m].sentence,
                    abs(own - m),
                )
            )
            accepted: tuple[Referent, ...] = (_EXOPHORS[value],) if value in _EXOPHORS else tuple(found)
            if accepted:
                yield Slot(own, _CASES[key], accepted[:1], accepted)


def _sentences(ntc: str, name: str) -> Iterator[list[_Chunk]]:
    chunks: list[_Chunk] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", ntc), 1):
        line = line.rstrip(" \t")
        if line == "EOS":
            for chunk in chunks:
                if not (chunk.morphemes and -1 <= chunk.head < len(chunks)):
                    raise CorpusError(f"{name}:{chunk.line}: this bunsetsu has no word, or its head does not exist")
            yield from [chunks] if chunks else []
            chunks = []
        elif found := _BUNSETSU.match(line):
            chunks.append(_Chunk(number, int(found[1]), found[2]))
        elif line and not line.startswith("# "):
            columns = line.split("\t" if "\t" in line else " ", _COLUMNS - 1)
            if len(columns) < _COLUMNS or not chunks:
                raise CorpusError(f"{name}:{number}: not a line of the NAIST Text Corpus: {line[:60]!r}")
            pos, _, subpos = columns[3].partition("-")
            subpos, form = (subpos, columns[5]) if "\t" in line else (columns[4], columns[6])
            chunks[-1].morphemes.append(_Morpheme(columns[0], pos, subpos, form, dict(_ATTRIBUTE.findall(columns[7]))))
    if chunks:
        raise CorpusError(f"{name}:{chunks[-1].line}: the last sentence does not end with EOS")
