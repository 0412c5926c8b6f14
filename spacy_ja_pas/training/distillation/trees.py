"""Give unlabelled sentences trees. Their order and commas are their authors'; only the trees are guesses."""

from collections.abc import Iterable, Iterator

import torch

from ...nn.batching import bounded_batches
from ...reorder.draft import Draft
from ...reorder.parse import Parse, parse_drafts
from ...reorder.parser import Parser, Trait
from ...text.sentences import Sentence
from ..gold import Annotation, Bunsetsu, Document

_LENGTHS = range(12, 161)
_LEAST_SURE_ARC = 0.4


def is_worth_parsing(sentence: Sentence) -> bool:
    return sentence.end - sentence.start in _LENGTHS and sentence.words[-1].text == "。"


@torch.inference_mode()
def parses_of(network: Parser, sentences: Iterable[Sentence]) -> Iterator[Parse]:
    for batch in bounded_batches(map(Draft.of, sentences), len):
        yield from parse_drafts(network, batch, read_commas=True)[1]


def sure_trees(parses: Iterable[Parse]) -> Iterator[Document]:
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
