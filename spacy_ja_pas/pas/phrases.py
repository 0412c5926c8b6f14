"""One analysed sentence: its nodes as compounds, phrases and coordinations."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from ..text.sentences import Sentence
from ..text.words import Word
from .base import Tag
from .grammar.particles import coordinator_length, particles_after, written_particle
from .grammar.predicates import Predicate, describe
from .grammar.spans import balanced, compound_start, whole_noun

_OWN_CASES = {"から", "より", "が", "を", "に", "へ", "で", "は"}


class Mention(NamedTuple):
    text: str
    start: int
    first: int  # word indices
    last: int
    clause: int | None  # the node of its predicate, if it is a clause


@dataclass(slots=True)
class Phrases:
    """Nodes are numbered within the sentence."""

    sentence: Sentence
    tags: list[list[float]]  # for each Tag, its probability at each word
    heads: list[int]  # for each node, its word
    parents: list[int]
    head_chances: list[float]
    head_words: list[Word] = field(init=False)
    is_verbal: list[bool] = field(init=False)
    _partners: dict[int, tuple[int, float]] = field(default_factory=dict)  # each conjunct's next, and the chance
    _compound_starts: dict[int, int] = field(default_factory=dict)
    _mentions: dict[tuple[int, bool], Mention] = field(default_factory=dict)
    _phrases: dict[Mention, tuple[int, int]] = field(default_factory=dict)
    _predicates: dict[int, Predicate] = field(default_factory=dict)

    def __post_init__(self) -> None:
        words, verbal, conjunct = self.sentence.words, self.tags[Tag.VERBAL], self.tags[Tag.CONJUNCT]
        self.head_words = [words[head] for head in self.heads]
        self.is_verbal = [verbal[head] > 0.5 for head in self.heads]
        for node, (head, parent) in enumerate(zip(self.heads[:-1], self.parents, strict=False)):
            chance = conjunct[head]
            if words[head].is_nominal and (length := coordinator_length(words, head + 1)):
                if (partner := self._partner_after(node, head + length)) is not None:
                    self._partners[node] = partner, max(chance, 0.95)
            # The corpora also call the two ends of AからBへ coordinated.
            elif chance > 0.5 and parent > node and _OWN_CASES.isdisjoint(self.particles(node)):
                self._partners[node] = parent, chance

    def chance(self, node: int, tag: Tag) -> float:
        return self.tags[tag][self.heads[node]]

    def predicate(self, node: int) -> Predicate:
        """The node read as one, whether it is one or not."""
        if node not in self._predicates:
            following = self.heads[node + 1] if node + 1 < len(self.heads) else len(self.sentence)
            first = self._compound_start(node)
            self._predicates[node] = describe(
                self.sentence.words, first, self.heads[node], following, is_verbal=self.is_verbal[node]
            )
        return self._predicates[node]

    def ending_nodes(self, node: int) -> range:
        """A predicate's node, and those inside its ending."""
        return range(node, bisect_right(self.heads, self.predicate(node).last, node + 1))

    def cut_predicate(self, node: int) -> Predicate:
        """Reads it again without its last word."""
        first, last = self.predicate(node)[:2]
        self._predicates[node] = describe(self.sentence.words[:last], first, self.heads[node], last)
        return self._predicates[node]

    def mention(self, node: int, *, is_quoted: bool = False) -> Mention:
        """A noun or, with its endings, a clause. A noun with a copula is a clause only where it `is_quoted`."""
        if (mention := self._mentions.get((node, is_quoted))) is None:
            sentence, clause = self.sentence, self._event_of(node) if self._is_clause(node, is_quoted) else None
            if clause is None:
                first, last = whole_noun(sentence, self._compound_start(node), self.heads[node])
            else:
                first, last = self.predicate(clause)[:2]
            text = sentence.source[sentence.starts[first] : sentence.ends[last]]
            mention = self._mentions[node, is_quoted] = Mention(text, sentence.starts[first], first, last, clause)
        return mention

    def phrase(self, node: int, mention: Mention) -> tuple[int, int]:
        """The offsets of a node's mention with its modifiers."""
        if mention not in self._phrases:
            _, _, first, last, clause = mention
            start = self._phrase_start(node if clause is None else clause, clause is not None)
            opening, closing = balanced(self.sentence.words, min(first, start), first, last)
            self._phrases[mention] = self.sentence.starts[opening], self.sentence.ends[closing]
        return self._phrases[mention]

    def conjuncts(self, node: int) -> dict[int, float]:
        """The node and all those coordinated with it, with the chance that they are; the last carries the particle."""
        found = {node: 1.0}
        if not self._partners:
            return found
        while node in self._partners:
            partner, chance = self._partners[node]
            found[partner], node = found[node] * chance, partner
        for other, (partner, chance) in reversed(self._partners.items()):
            if other not in found and partner in found:
                found[other] = found[partner] * chance
        return found

    def last_conjunct(self, node: int) -> int:
        while node in self._partners:
            node = self._partners[node][0]
        return node

    def marking(self, node: int, *, is_quoted: bool = False) -> tuple[str | None, str | None]:
        """The node's particle as written, and the compound case that it marks."""
        return written_particle(self.sentence.words, self.mention(node, is_quoted=is_quoted).last)

    def particles(self, node: int) -> list[str]:
        return particles_after(self.sentence.words, self.heads[node], self._opens_phrase)

    def _opens_phrase(self, word: int) -> bool:
        return self.tags[Tag.NODE][word] > 0.5 or self.tags[Tag.BUNSETSU_START][word] > 0.5

    def _partner_after(self, node: int, coordinator: int) -> int | None:
        """Its head in the tree or, where that is no noun, the end of the next compound."""
        words, parent = self.sentence.words, self.parents[node]
        if (
            self.heads[parent] > coordinator
            and self.head_words[parent].is_nominal
            and self.chance(node, Tag.CONJUNCT) > 0.5
        ):
            return parent
        later = (other for other in range(node + 1, len(self.heads)) if self.heads[other] > coordinator)
        for other in later:
            following = words[self.heads[other] + 1 : self.heads[other] + 2]
            if self.head_words[other].is_nominal and not any(
                word.is_nominal or word.text == "の" for word in following
            ):
                return other
        return None

    def _compound_start(self, node: int) -> int:
        if node not in self._compound_starts:
            chances = self.tags[Tag.BUNSETSU_START], self.tags[Tag.CONJUNCT]
            self._compound_starts[node] = compound_start(self.sentence, self.heads[node], *chances)
        return self._compound_starts[node]

    def _is_clause(self, node: int, is_quoted: bool) -> bool:
        if self.head_words[node].form or not self.is_verbal[node]:
            return bool(self.head_words[node].form)
        return is_quoted or not self.predicate(node).effects.isdisjoint(("suru", "question"))

    def _event_of(self, node: int) -> int:
        """The predicate whose ending holds this node, if there is one: 読む for the できる of 読むことができる."""
        for other in range(max(0, node - 4), node):
            if self.is_verbal[other] and self.predicate(other).last >= self.heads[node]:
                return other
        return node

    def _phrase_start(self, node: int, is_clause: bool) -> int:
        leftmost, inside = node, set(self.ending_nodes(node) if is_clause else (node,))
        is_predicate_noun = not is_clause and self.head_words[node].is_nominal and self.is_verbal[node]
        for other in reversed(range(node)):
            if self.parents[other] not in inside or self._partners.get(other, (None,))[0] == node:
                break
            # 太郎は in 太郎は学生だ belongs to the clause, not to the noun.
            if (
                is_predicate_noun
                and self.parents[other] == node
                and (self.particles(other) or "の")[-1] not in "のなた"
            ):
                break
            leftmost = other
            inside.add(other)
        return self._compound_start(leftmost)
