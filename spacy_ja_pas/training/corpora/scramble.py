"""Make hard-to-read sentences from well-written ones by shuffling sibling subtrees, which keeps the meaning."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from ...reorder.draft import COMMAS
from ...reorder.search import is_projective, subtree_starts
from ...text.protected import CLOSERS, OPENERS
from ..gold import Annotation, Arrangement, Bunsetsu

_ATTEMPTS = 10


@dataclass(frozen=True)
class WrittenSentence:
    """A sentence as its author wrote it."""

    texts: list[str]  # without their commas
    commas: list[bool]
    tree: list[Bunsetsu]
    stays: bool = False  # whether training shows it only as it is

    def arranged(self, order: Sequence[int], commas: Sequence[bool]) -> tuple[str, Arrangement]:
        """The sentence in this order with these commas, and how to put it right."""
        parts = [self.texts[at] + "、" * commas[at] for at in order]
        place = {at: i for i, at in enumerate(order)}
        return "".join(parts), Arrangement(
            ends=list(accumulate(map(len, parts))),
            heads=[place.get(self.tree[at].head, -1) for at in order],
            order=[place[at] for at in range(len(order))],
            commas=[self.commas[at] for at in order],
            roles=[self.tree[at].role for at in order],
            verbal=[self.tree[at].is_verbal for at in order],
            has_commas=any(commas),
        )

    def shuffled(self, rng: random.Random) -> list[int]:
        """Every run of free siblings in a random order; the author's order only if there seems to be no other."""
        runs = self._free_runs()
        for _ in range(_ATTEMPTS):
            places = {old: new for run in runs for old, new in zip(run, self._permuted(run, rng), strict=True)}
            if any(old != new for old, new in places.items()):
                break
        return self._linearized(places)

    def with_one_phrase_moved(self, rng: random.Random) -> list[int]:
        """One phrase moved ahead of its siblings, a long way by preference: the slip that writers really make."""
        starts = subtree_starts([bunsetsu.head for bunsetsu in self.tree])
        moves = [
            run[first : last + 1]
            for run in self._free_runs()
            for last in range(len(run))
            for first in range(last)
            if not (self._is_clause(run[last]) and any(map(self._is_clause, run[first:last])))
        ]
        if not moves:
            return self._linearized({})
        weights = [(move[-2] + 1 - starts[move[0]]) / (move[-1] - move[-2]) for move in moves]
        (move,) = rng.choices(moves, weights)
        return self._linearized(dict(zip(move, [move[-1], *move[:-1]], strict=True)))

    def _free_runs(self) -> list[list[int]]:
        """Neighbouring siblings of one role, with no conjunct or half of a bracket among them."""
        starts = subtree_starts([bunsetsu.head for bunsetsu in self.tree])
        steps = (sum((character in OPENERS) - (character in CLOSERS) for character in text) for text in self.texts)
        depths = list(accumulate(steps, initial=0))

        def kind(at: int) -> tuple[int, str]:
            return self.tree[at].head, self.tree[at].role if depths[starts[at]] == depths[at + 1] else ""

        by_head = sorted(range(len(self.tree) - 1), key=lambda at: self.tree[at].head)
        return [list(run) for (_, role), run in groupby(by_head, kind) if role]

    def _is_clause(self, at: int) -> bool:
        return self.tree[at].is_verbal and self.tree[self.tree[at].head].is_verbal

    def _permuted(self, run: list[int], rng: random.Random) -> list[int]:
        clauses = filter(self._is_clause, run)  # they tell events in sequence, and keep it
        return [next(clauses) if self._is_clause(at) else at for at in rng.sample(run, len(run))]

    def _linearized(self, places: dict[int, int]) -> list[int]:
        dependents: list[list[int]] = [[] for _ in self.tree]
        for at, bunsetsu in enumerate(self.tree[:-1]):
            dependents[bunsetsu.head].append(places.get(at, at))
        backwards, pending = [], [len(self.tree) - 1]
        while pending:
            backwards.append(pending.pop())
            pending += dependents[backwards[-1]]
        return backwards[::-1]


def written_sentences(text: str, annotation: Annotation) -> Iterator[WrittenSentence]:
    """The sentences whose trees the transition system can build."""
    for tree in annotation.trees:
        parts = [text[bunsetsu.start : bunsetsu.end] for bunsetsu in tree]
        texts = [part.rstrip(COMMAS) for part in parts]
        if all(map(str.strip, texts)) and is_projective([bunsetsu.head for bunsetsu in tree]):
            yield WrittenSentence(texts, [*(part[-1] in COMMAS for part in parts[:-1]), False], tree)


def training_pair(sentence: WrittenSentence, rng: random.Random) -> tuple[str, Arrangement]:
    """Order and commas are spoilt independently, so that neither gives the other away."""
    size = len(sentence.texts)
    if sentence.stays:
        return sentence.arranged(range(size), sentence.commas)
    draw = rng.random()
    order = (
        sentence.shuffled(rng) if draw < 0.47 else sentence.with_one_phrase_moved(rng) if draw < 0.7 else range(size)
    )
    draw = rng.random()
    if draw < 0.55:
        commas = [False] * size
    elif draw < 0.87:
        commas = sentence.commas
    else:
        commas = [*(rng.random() < (0.6 if comma else 0.12) for comma in sentence.commas[:-1]), False]
    return sentence.arranged(order, commas)


def evaluation_pairs(sentence: WrittenSentence, rng: random.Random) -> Iterator[tuple[str, Arrangement]]:
    """Shuffled and as written, each without and with its commas; nothing for a short or unshufflable sentence."""
    written = list(range(len(sentence.texts)))
    if len(written) >= 5 and sentence.texts[-1].endswith("。") and (shuffled := sentence.shuffled(rng)) != written:
        for order in (shuffled, written):
            yield sentence.arranged(order, [False] * len(written))
            text, arrangement = sentence.arranged(order, sentence.commas)
            yield text, arrangement._replace(has_commas=True)
