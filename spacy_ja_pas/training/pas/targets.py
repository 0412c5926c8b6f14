"""Align gold annotation, or a teacher's lesson, with the network's own words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple

import numpy

from ...pas.base import FIRST_NODE, NO_ARGUMENT, Tag
from ...results.relations import CASES, EXOPHORS, RELATIONS
from ...text.sentences import Sentence, split_sentences
from ...text.words import Word, head_word
from ..gold import Annotation, Referent, Slot, SoftLabels

TOPIC = FIRST_NODE + 1  # in soft labels, one more kind of answer


class Grade(IntEnum):
    COREFERENT = 1
    ANNOTATED = 2


class TargetArrays(NamedTuple):
    """The fields of Targets, as arrays and then as tensors."""

    tags: Any
    arcs: Any
    answers: Any
    beliefs: Any
    topics: Any
    relations: Any
    taught_words: Any
    vector_words: Any
    teacher_vectors: Any


@dataclass
class Targets:
    """A batch of documents. Words are numbered through the whole batch."""

    segments: list[list[Sentence]] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)  # of each sentence in its document
    tags: list[list[float]] = field(default_factory=list)
    arcs: list[tuple[int, int, float]] = field(default_factory=list)  # word, head, chance
    # Predicate, argument, case, answer (FIRST_NODE for the argument), then which kind of right answer it is.
    answers: list[tuple[int, int, int, int, Grade]] = field(default_factory=list)
    # The same from lessons, with a chance in the last place.
    beliefs: list[numpy.ndarray] = field(default_factory=list)
    # Predicate, relation, and the chance that its answer is the topic; only where a topic has left the window.
    topics: list[tuple[int, int, float]] = field(default_factory=list)
    relations: list[int] = field(default_factory=list)  # for each word, how many of RELATIONS its document marks
    taught_words: list[int] = field(default_factory=list)
    vector_words: list[int] = field(default_factory=list)  # those whose lessons have the teacher's vectors
    teacher_vectors: list[numpy.ndarray] = field(default_factory=list)

    def arrays(self) -> TargetArrays:
        beliefs = numpy.concatenate([numpy.zeros((0, 5)), *self.beliefs])
        tables = (self.tags, len(Tag)), (self.arcs, 3), (self.answers, 5), (beliefs, 5), (self.topics, 3)
        numbers = self.relations, self.taught_words, self.vector_words
        arrays = [
            *(numpy.array(rows, numpy.float32).reshape(-1, width) for rows, width in tables),
            *(numpy.array(values, numpy.int64) for values in numbers),
        ]
        return TargetArrays._make([*arrays, numpy.concatenate(self.teacher_vectors) if self.teacher_vectors else None])

    def add(self, text: str, segments: list[list[Sentence]], gold: Annotation | SoftLabels, context: int = 0) -> None:
        sentences = list(chain.from_iterable(segments))
        self.segments += segments
        self.positions += range(len(sentences))
        self.relations += [gold.relations] * sum(map(len, sentences))
        if isinstance(gold, SoftLabels):
            self._add_soft_labels(sum(map(len, sentences)), gold)
        else:
            self._add_annotation(text, sentences, gold, context)

    def _add_soft_labels(self, size: int, lesson: SoftLabels) -> None:
        if size != len(lesson.tags):
            raise ValueError(
                "This lesson was written with another Sudachi dictionary. Delete the lessons and run again."
            )
        first = len(self.tags)
        self.tags += lesson.tags.tolist()
        self.arcs += numpy.add(lesson.arcs, (first, first, 0)).tolist()
        answers = numpy.add(lesson.answers, (first, first, 0, 0, 0))
        self.beliefs.append(answers[answers[:, 3] != TOPIC])
        self.topics += answers[answers[:, 3] == TOPIC][:, [0, 2, 4]].tolist()
        self.taught_words += range(first, first + size)
        if lesson.vectors.size:
            self.vector_words += range(first, first + size)
            self.teacher_vectors.append(lesson.vectors)

    def _add_annotation(self, text: str, sentences: list[Sentence], annotation: Annotation, context: int) -> None:
        phrases = annotation.phrases
        owner = [0] * len(text)
        for number, phrase in enumerate(phrases):
            owner[phrase.start : phrase.end] = [number] * (phrase.end - phrase.start)
        owned: dict[int, dict[int, Word]] = {}
        word_at: dict[int, int] = {}
        sentence_of: dict[int, int] = {}
        for position, sentence in enumerate(sentences):
            bunsetsu = None
            sentence_of.update(dict.fromkeys(range(len(self.tags), len(self.tags) + len(sentence)), position))
            for word, start, end in zip(sentence.words, sentence.starts, sentence.ends, strict=True):
                owned.setdefault(owner[end - 1], {})[len(self.tags)] = word
                word_at.update(dict.fromkeys(owner[start:end], len(self.tags)))
                self.tags.append([False] * len(Tag))
                self.tags[-1][Tag.BUNSETSU_START] = phrases[owner[start]].bunsetsu != bunsetsu
                bunsetsu = phrases[owner[end - 1]].bunsetsu
        # A phrase that ends inside a word is stood for by that word, but only as a head or an argument.
        nodes = {number: list(words)[head_word(list(words.values()))] for number, words in owned.items()}
        word_at.update(nodes)
        for number, node in nodes.items():
            phrase, tags = phrases[number], self.tags[node]
            tags[Tag.NODE] = True
            tags[Tag.PREDICATE] = tags[Tag.VERBAL] = phrase.is_verbal
            tags[Tag.CONJUNCT] = phrase.is_conjunct
            self.arcs.append((node, word_at.get(phrase.parent, node), 1))

        def answer(node: int, case: int, referent: Referent | None) -> tuple[int, int, int, int]:
            if isinstance(referent, str):
                return node, node, case, 1 + EXOPHORS.index(referent)
            return (
                (node, word_at[referent], case, FIRST_NODE) if referent in word_at else (node, node, case, NO_ARGUMENT)
            )

        for slot in annotation.slots:
            if slot.predicate not in nodes:
                continue
            node, case = nodes[slot.predicate], RELATIONS.index(slot.case)
            if slot.gold and slot.case in CASES:
                self.tags[node][Tag.PREDICATE] = True
            for referent in slot.accepted:
                grade = Grade.ANNOTATED if referent in slot.gold else Grade.COREFERENT
                self.answers.append((*answer(node, case, referent), grade))
            if not slot.gold:
                self.answers.append((*answer(node, case, None), Grade.ANNOTATED))

        home = {number: sentence_of[word] for number, word in word_at.items()}
        for position, topic in _far_topics(annotation.slots, home, context):
            own = [number for number in nodes if home[number] == position]
            right = {(s.predicate, s.case) for s in annotation.slots if s.gold and not topic.isdisjoint(s.accepted)}
            self.topics += ((nodes[n], at, (n, case) in right) for n in own for at, case in enumerate(RELATIONS))


def _far_topics(slots: list[Slot], home: dict[int, int], context: int) -> Iterator[tuple[int, set[int]]]:
    """Each sentence whose window omits a subject that it no longer mentions, with the last such one's mentions."""
    omitted: dict[int, set[int]] = {}
    for slot in slots:
        if slot.case in ("ガ", "ガ２") and slot.gold and slot.predicate in home:
            mentions = {referent for referent in slot.accepted if isinstance(referent, int) and referent in home}
            if isinstance(slot.gold[0], int) and mentions and all(home[m] != home[slot.predicate] for m in mentions):
                omitted[home[slot.predicate]] = mentions
    for position in range(context + 1, max(home.values(), default=0) + 1):
        for earlier in reversed(range(position - context, position)):
            if earlier in omitted and not any(position - context <= home[m] <= position for m in omitted[earlier]):
                yield position, omitted[earlier]
                break


def predicate_starts(text: str, annotation: Annotation) -> list[int]:
    """Where the word that stands for each verbal predicate starts."""
    sentences, targets = list(split_sentences(text)), Targets()
    targets.add(text, [sentences], annotation)
    starts = (start for sentence in sentences for start in sentence.starts)
    return [start for start, tags in zip(starts, targets.tags, strict=True) if tags[Tag.VERBAL]]
