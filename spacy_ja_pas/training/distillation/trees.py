"""Give unlabelled sentences trees. Their order and commas are their authors'; only the trees are guesses."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy
import torch

from ...nn.batching import bounded_batches
from ...pas.base import Tag
from ...reorder.draft import Draft
from ...reorder.parse import Parse, parse_drafts
from ...reorder.parser import Parser, Trait
from ...reorder.search import best_tree
from ...text.sentences import Sentence, split_sentences
from ..gold import Annotation, Bunsetsu, SoftLabels

_LENGTHS = range(12, 111)
_LEAST_SURE_ARC = 0.4
_SHARE_OF_TEACHER = 0.8


class _Taught(NamedTuple):
    draft: Draft
    is_start: list[bool]  # for each word of the draft
    arcs: numpy.ndarray  # rows of a word's offset, its head's offset, and the chance


def is_worth_parsing(sentence: Sentence) -> bool:
    return sentence.end - sentence.start in _LENGTHS and sentence.words[-1].text == "。"


def own_trees(network: Parser, sentences: Iterable[Sentence]) -> Iterator[tuple[str, Annotation]]:
    for batch in bounded_batches(map(Draft.of, sentences), len):
        with torch.inference_mode():
            _, parses = parse_drafts(network, batch, read_commas=True)
        yield from _annotated(parses)


def taught_trees(network: Parser, lessons: Iterable[tuple[str, SoftLabels]]) -> Iterator[tuple[str, Annotation]]:
    """The bunsetsu and most of each arc's score are the teacher's; the network adds what may move."""
    sentences = (sentence for text, lesson in lessons for sentence in _sentences_of(text, lesson))
    for batch in bounded_batches(sentences, lambda sentence: len(sentence.draft)):
        is_start = [start for sentence in batch for start in sentence.is_start]
        with torch.inference_mode():
            _, parses = parse_drafts(network, [s.draft for s in batch], read_commas=True, given_starts=is_start)
        yield from _annotated(map(_with_arcs, parses, (s.arcs for s in batch)))


def _sentences_of(text: str, lesson: SoftLabels) -> Iterator[_Taught]:
    sentences = list(split_sentences(text))
    offsets = numpy.array([start for sentence in sentences for start in sentence.starts])
    opening = set(offsets[lesson.tags[:, Tag.BUNSETSU_START] > 0.5].tolist())
    arcs = numpy.column_stack([offsets[lesson.arcs[:, :2].astype(int)], lesson.arcs[:, 2]])
    for sentence in filter(is_worth_parsing, sentences):
        draft = Draft.of(sentence)
        own = (arcs[:, 0] >= sentence.start) & (arcs[:, 0] < sentence.end)
        yield _Taught(draft, [start in opening for start in draft.starts], arcs[own])


def _with_arcs(parse: Parse, arcs: numpy.ndarray) -> Parse:
    size, own = len(parse), numpy.exp(parse.arcs)
    dependent, head = numpy.searchsorted([parse.start(at) for at in range(size)], arcs[:, :2].T, "right") - 1
    taught = numpy.zeros((size, size))
    numpy.add.at(taught, (dependent, head), arcs[:, 2])
    chances = numpy.triu(_SHARE_OF_TEACHER * taught.clip(max=1) + (1 - _SHARE_OF_TEACHER) * own + 1e-6, 1)
    scores = numpy.log(chances + 1e-30)
    return replace(parse, heads=best_tree(scores), arcs=scores)


def _annotated(parses: Iterable[Parse]) -> Iterator[tuple[str, Annotation]]:
    for parse in parses:
        if len(parse) < 3 or min(parse.head_chances) < _LEAST_SURE_ARC:
            continue
        sentence, first = parse.draft.sentence, parse.start(0)
        edges = [*(parse.start(at) - first for at in range(len(parse))), sentence.end - first]
        tree = []
        for at, traits in enumerate(parse.traits):
            role = "" if traits[Trait.FIXED] > 0.5 else "adnominal" if traits[Trait.ADNOMINAL] > 0.5 else "adverbial"
            tree.append(Bunsetsu(edges[at], edges[at + 1], parse.heads[at], role, traits[Trait.VERBAL] > 0.5))
        yield sentence.source[first : sentence.end], Annotation([], [], [tree])
