"""What every network of `ja_pas_context` does first: find each sentence's phrases, predicates and dependencies."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..nn.encoder import Encoder
from ..nn.layers import ArcScorer, Dropout, Linear, on_device, padded_groups, projection, take
from ..nn.recurrent import PackedBiLSTM
from ..results.relations import EXOPHORS
from ..text.sentences import Sentence, split_segments
from .spellings import word_codes
from .windows import tree_paths

# A predicate's answers: no argument, an exophor, then the nodes of its window.
NO_ARGUMENT = 0
FIRST_NODE = 1 + len(EXOPHORS)

_TAG_THRESHOLD = 0.25


class Tag(IntEnum):
    NODE = 0  # the head word of a base phrase
    PREDICATE = 1
    VERBAL = 2
    CONJUNCT = 3
    BUNSETSU_START = 4


class EncodedSentence(NamedTuple):
    """What later sentences may see of one."""

    sentence: Sentence
    is_verbal: Tensor  # [words]
    vectors: Tensor  # [nodes, width]
    heads: list[int]  # for each node, its word


class Inputs(NamedTuple):
    """A batch of sentences as arrays."""

    encoder: tuple[Any, ...]
    word_ends: Any  # [sentences]
    codes: Any  # of `word_codes`
    sentences: list[Sentence]


@dataclass(frozen=True)
class EncodedBatch:
    """What each sentence says by itself. A node is a word that heads a base phrase."""

    sentences: list[Sentence]
    words: Tensor  # [words, width]
    tags: Tensor  # [words, tags], logits
    is_node: Tensor  # [words]
    is_verbal: Tensor  # [words]: a predicate, but not an event noun
    is_predicate: Tensor  # [nodes]
    counts: Tensor  # [sentences]: how many nodes each has
    arcs: Tensor  # [sentences, nodes, nodes]: log-probability of each head; a root heads itself
    parents: Tensor  # the same as probabilities, zero for a root and for padding
    vectors: Tensor  # [nodes, width]
    codes: Tensor  # of `word_codes`

    @cached_property
    def paths(self) -> Tensor:
        return tree_paths(self.parents)

    @cached_property
    def encoded(self) -> list[EncodedSentence]:
        is_verbal = self.is_verbal.split([len(sentence) for sentence in self.sentences])
        # Copies, so that the buffer does not keep the whole batch alive.
        vectors = (own.clone() for own in self.vectors.split(self.counts.tolist()))
        is_node = iter(self.is_node.tolist())
        heads = ([at for at in range(len(sentence)) if next(is_node)] for sentence in self.sentences)
        return list(map(EncodedSentence, self.sentences, is_verbal, vectors, heads))


@dataclass(frozen=True)
class Links:
    """Nodes are numbered from the first one in the buffer."""

    predicates: Tensor  # [predicates]: node numbers
    window_starts: Tensor  # [predicates]: the node that answer FIRST_NODE stands for
    rounds: list[Tensor]  # each [predicates, answers, cases], log-probabilities; the last is the best
    topic: Tensor  # [predicates, cases]: the logit of the answer being the topic, where one has left the window


class PasNetwork(nn.Module):
    temperature: ClassVar[float] = 1.0

    def __init__(self, encoder: Encoder, phrase_depth: int = 0) -> None:
        super().__init__()
        width = encoder.width
        self.encoder = encoder
        self.dropout = Dropout()
        self.tagger = Linear(width, len(Tag))
        self.node = Linear(2 * width, width)
        self.between_nodes = PackedBiLSTM(width, phrase_depth) if phrase_depth else None
        self.arc_scorer = ArcScorer(width, 128)
        self.neighbours = projection(width, 2 * 96)
        self.from_neighbours = Linear(2 * 96, width)
        self.node_norm = nn.LayerNorm(width)

    def segments(self, sentences: Iterable[Sentence], context: int) -> Iterator[list[Sentence]]:
        """A text's sentences, in the groups that the encoder reads together."""
        return split_segments(sentences, self.encoder.segment_characters if context else 0)

    def prepare(self, segments: Sequence[Sequence[Sentence]]) -> Inputs:
        sentences = [sentence for segment in segments for sentence in segment]
        joined = [[word for sentence in segment for word in sentence.words] for segment in segments]
        word_ends = numpy.cumsum([len(sentence) for sentence in sentences])
        return Inputs(self.encoder.prepare(joined), word_ends, word_codes(sentences), sentences)

    def encode(self, segments: Sequence[Sequence[Sentence]], gold_tags: Tensor | None = None) -> EncodedBatch:
        return self.encode_inputs(self.prepare(segments), gold_tags)

    def encode_inputs(self, inputs: Inputs, gold_tags: Tensor | None = None) -> EncodedBatch:
        arguments, word_ends, codes, sentences = on_device(inputs, self.tagger.weight.device)
        encoded = self.encoder(*arguments)
        words = self.dropout(encoded)
        tags = self.tagger(words)
        chosen = tags.sigmoid() > _TAG_THRESHOLD
        known = chosen if gold_tags is None else gold_tags > _TAG_THRESHOLD
        is_predicate = known[:, Tag.PREDICATE]
        is_node = chosen[:, Tag.NODE] | known[:, Tag.NODE] | is_predicate
        # Every sentence gets a node, so that no table below has an empty row.
        bare = is_node.cumsum(0)[word_ends - 1].diff(prepend=word_ends.new_zeros(1)) == 0
        is_node[word_ends[bare] - 1] = True
        at = is_node.nonzero()[:, 0]
        sentence = torch.bucketize(at, word_ends, right=True)
        counts = sentence.bincount(minlength=len(word_ends))
        # The word before the next node is this node's last particle or comma.
        last = torch.minimum(functional.pad(at[1:], (0, 1), value=len(words)), word_ends[sentence]) - 1
        nodes = self.node(torch.cat([take(words, at), take(words, last)], 1))
        if self.between_nodes:
            nodes = self.between_nodes(nodes, counts.tolist())

        index, mask = padded_groups(counts)
        arcs = self.arc_scorer(nodes, index, mask[:, None, :])
        parents = arcs.detach().exp() * mask[:, :, None]
        parents.diagonal(dim1=1, dim2=2).zero_()
        as_parent, as_child = take(self.neighbours(nodes), index).chunk(2, -1)
        around = torch.cat([parents @ as_parent, parents.mT @ as_child], -1)[mask]
        vectors = self.node_norm(nodes + self.from_neighbours(around))
        is_verbal = is_predicate & known[:, Tag.VERBAL]
        return EncodedBatch(
            sentences, encoded, tags, is_node, is_verbal, is_predicate[at], counts, arcs, parents, vectors, codes
        )

    def link(self, batch: EncodedBatch, buffer: Sequence[EncodedSentence], visible: Sequence[int]) -> Links:
        """`buffer`: the sentences just before these. `visible`: how many earlier ones each of these sees."""
        raise NotImplementedError

    def link_nouns(
        self, batch: EncodedBatch, buffer: Sequence[EncodedSentence], visible: Sequence[int]
    ) -> Links | None:
        """The same for NOUN_RELATIONS, if the network knows them."""
        return None
