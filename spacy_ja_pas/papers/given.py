"""Run a network in the papers' settings, where gold predicates or bunsetsu are given."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from spacy.language import Language
from spacy.training import Example
from torch import Tensor

from ..pas.base import EncodedBatch, PasNetwork, Tag
from ..reorder.draft import Draft
from ..text.sentences import Sentence

# Under this key of `user_data` the papers' readers note where predicates start, or bunsetsu end.
GIVEN = "ja_pas_given"


@contextmanager
def offsets_given(nlp: Language, examples: Sequence[Example]) -> Iterator[None]:
    """Meanwhile, the pipeline's one component takes the examples' offsets in place of its own."""
    pipe: Any = nlp.pipeline[0][1]
    network, offsets = pipe.network, {example.text: example.predicted.user_data[GIVEN] for example in examples}
    pipe.model = (_PredicatesGiven if isinstance(network, PasNetwork) else _BunsetsuGiven)(network, offsets)
    try:
        yield
    finally:
        pipe.model = network


def evaluate_given(nlp: Language, examples: Sequence[Example]) -> dict[str, Any]:
    with offsets_given(nlp, examples):
        return nlp.evaluate(examples)


class _Given:
    """A network, but for the one method that finds what is given."""

    def __init__(self, network: Any, offsets: Mapping[str, Sequence[int]]) -> None:
        self.network = network
        self.offsets = offsets

    def __getattr__(self, name: str) -> Any:
        return getattr(self.network, name)


class _PredicatesGiven(_Given):
    def encode(self, segments: Sequence[Sequence[Sentence]]) -> EncodedBatch:
        is_given = [start in self.offsets[s.source] for segment in segments for s in segment for start in s.starts]
        columns = [Tag.PREDICATE, Tag.VERBAL]
        tags = self.network.tagger.weight.new_zeros(len(is_given), len(Tag))
        tags[:, columns] = tags.new_tensor(is_given)[:, None]
        batch = self.network.encode(segments, tags)
        batch.tags[:, columns] = tags[:, columns].logit()
        return batch


class _BunsetsuGiven(_Given):
    def bunsetsu_starts(self, drafts: Sequence[Draft], boundaries: Tensor) -> list[bool]:
        sizes = (size for draft in drafts for size in draft.sizes(self.offsets[draft.sentence.source]).values())
        return [at == 0 for size in sizes for at in range(size)]
