"""One analysed sentence: its nodes as compounds, phrases and coordinations."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..text.protected import CLOSERS, OPENERS
from ..text.sentences import Sentence
from .base import Tag

_OWN_CASES = {"から", "より", "が", "を", "に", "へ", "で", "は"}
_NAME_JOINERS = {"・", "=", "-", ".", "&", "/", "_", "~"}


class Mention(NamedTuple):
    text: str
    start: int
    phrase_start: int


@dataclass(slots=True)
class Phrases:
    """Nodes are numbered within the sentence."""

    sentence: Sentence
    tags: list[list[float]]  # for each word, the probability of each Tag
    heads: list[int]  # for each node, its word
    parents: list[int]
    _mentions: dict[int, Mention] = field(default_factory=dict)

    def chance(self, node: int, tag: Tag) -> float:
        return self.tags[self.heads[node]][tag]

    def compound_start(self, node: int) -> int:
        """The first word of the compound that ends in this node."""
        words, at = self.sentence.words, self.heads[node]
        is_noun = words[at].is_nominal or words[at].pos == "接尾辞"
        while at and self.tags[at][Tag.BUNSETSU_START] < 0.5:
            before = words[at - 1]
            joins = before.text in _NAME_JOINERS and at > 1 and words[at - 2].is_nominal
            if joins and self.tags[at - 2][Tag.CONJUNCT] > 0.5:
                break
            is_stem = words[at].pos == "接尾辞" and before.is_content
            if not (before.pos == "接頭辞" or is_stem or (is_noun and (before.is_nominal or joins))):
                break
            at -= 1
        return at

    def mention(self, node: int) -> Mention:
        if node not in self._mentions:
            sentence, last = self.sentence, self.heads[node]
            first = self.compound_start(node)
            start, end = sentence.starts[first], sentence.ends[last]
            opening = min(first, self._phrase_start(node))
            self._mentions[node] = Mention(sentence.source[start:end], start, sentence.starts[opening])
        return self._mentions[node]

    def conjuncts(self, node: int) -> dict[int, float]:
        """The node and all those coordinated with it, with the chance that they are; the last carries the particle."""
        found = {node: 1.0}
        while self._is_conjunct(node):
            found[self.parents[node]] = found[node] * self.chance(node, Tag.CONJUNCT)
            node = self.parents[node]
        for other in reversed(range(node)):
            if other not in found and self.parents[other] in found and self._is_conjunct(other):
                found[other] = found[self.parents[other]] * self.chance(other, Tag.CONJUNCT)
        return found

    def particles(self, node: int) -> Iterator[str]:
        """The particles after a node, past any brackets."""
        words, depth = self.sentence.words, 0
        for at in range(self.heads[node] + 1, len(words)):
            word = words[at]
            if word.text == "(":
                depth += 1
            elif depth:
                depth -= word.text == ")"
            elif word.pos in ("助詞", "助動詞"):
                yield word.text
            elif self.tags[at][Tag.NODE] > 0.5 or self.tags[at][Tag.BUNSETSU_START] > 0.5:
                return

    def _is_conjunct(self, node: int) -> bool:
        if self.parents[node] <= node or self.chance(node, Tag.CONJUNCT) <= 0.5:
            return False
        # The corpora also call the two ends of AからBへ coordinated.
        return _OWN_CASES.isdisjoint(self.particles(node))

    def _phrase_start(self, node: int) -> int:
        words = self.sentence.words
        leftmost, inside = node, {node}
        is_predicate_noun = words[self.heads[node]].is_nominal and self.chance(node, Tag.VERBAL) > 0.5
        for other in reversed(range(node)):
            if self.parents[other] not in inside:
                break
            if self.parents[other] == node:
                particles = list(self.particles(other))
                # 太郎は in 太郎は学生だ belongs to the clause, not to the noun.
                if self._is_conjunct(other) or (is_predicate_noun and particles and particles[-1] not in "のなた"):
                    break
            leftmost = other
            inside.add(other)
        start = self.compound_start(leftmost)
        unopened = sum((word.text in CLOSERS) - (word.text in OPENERS) for word in words[start : self.heads[node]])
        while unopened > 0 and start and words[start - 1].text in OPENERS:
            start, unopened = start - 1, unopened - 1
        return start
