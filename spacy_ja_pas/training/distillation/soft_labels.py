"""Write down what a network believes of texts, for a smaller one to learn from."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy
import torch
from torch import Tensor

from ...nn.batching import bounded_batches
from ...nn.layers import padded_groups
from ...pas.base import FIRST_NODE, NO_ARGUMENT, EncodedBatch, Links
from ...pas.network import DISTILLED_WIDTH, PairNetwork
from ...results.relations import CASES, RELATIONS
from ...text.sentences import split_sentences
from ..gold import VECTOR_SCALE, SoftLabels
from ..pas.targets import TOPIC

_LEAST_CHANCE = 0.002


@torch.inference_mode()
def teach(network: PairNetwork, texts: Sequence[str], context: int, has_vectors: bool = True) -> Iterator[SoftLabels]:
    """A lesson for each text. Each must have a word, and be short enough to read at once."""
    documents = ([*network.segments(split_sentences(text), context)] for text in texts)
    sized = ((segments, [len(sentence) for segment in segments for sentence in segment]) for segments in documents)
    for batch in bounded_batches(sized, lambda item: sum(item[1])):
        encoded = network.encode([segment for segments, _ in batch for segment in segments])
        positions = encoded.counts.new_tensor([at for _, sizes in batch for at in range(len(sizes))])
        visible = positions.clamp(max=context).tolist()
        may_have_topic = torch.repeat_interleave(positions > context, encoded.counts)
        word_of = encoded.is_node.nonzero()[:, 0]
        linked = (network.link(encoded, [], visible), 0), (network.link_nouns(encoded, [], visible), len(CASES))
        answers = torch.cat([_answers(*links, word_of, may_have_topic, network.temperature) for links in linked])
        scaled = (encoded.words[:, : DISTILLED_WIDTH * has_vectors] * VECTOR_SCALE).round().clamp(-127, 127).char()
        edges = numpy.cumsum([0, *(sum(sizes) for _, sizes in batch)])
        tags, vectors = (numpy.split(t.cpu().numpy(), edges[1:-1]) for t in (encoded.tags.sigmoid().half(), scaled))
        parts = zip(tags, _by_text(_arcs(encoded, word_of), edges), _by_text(answers, edges), vectors, strict=True)
        yield from (SoftLabels(*own, len(RELATIONS)) for own in parts)


def _arcs(encoded: EncodedBatch, word_of: Tensor) -> Tensor:
    nodes, is_node = padded_groups(encoded.counts)
    chances = encoded.arcs.exp() * is_node[:, :, None]
    sentence, dependent, head = found = (chances > _LEAST_CHANCE).nonzero(as_tuple=True)
    return torch.stack([word_of[nodes[sentence, dependent]], word_of[nodes[sentence, head]], chances[found]], 1)


def _answers(links: Links, first_relation: int, word_of: Tensor, may_have_topic: Tensor, temperature: float) -> Tensor:
    chances = (links.rounds[-1] / temperature).softmax(1)
    # No argument takes whatever chance is left, so its column is free for the topic's.
    chances[:, NO_ARGUMENT] = (links.topic / temperature).sigmoid() * may_have_topic[links.predicates, None]
    row, answer, relation = found = (chances > _LEAST_CHANCE).nonzero(as_tuple=True)
    predicate = links.predicates[row]
    node = torch.where(answer < FIRST_NODE, predicate, answer - FIRST_NODE + links.window_starts[row])
    kind = answer.clamp(max=FIRST_NODE).masked_fill(answer == NO_ARGUMENT, TOPIC)
    return torch.stack([word_of[predicate], word_of[node], first_relation + relation, kind, chances[found]], 1)


def _by_text(table: Tensor, edges: numpy.ndarray) -> Iterator[numpy.ndarray]:
    """Each text's rows, with the word numbers in the first two columns counted from its first word."""
    rows = table[table[:, 0].argsort(stable=True)].cpu().numpy()
    for first, (start, end) in zip(edges, pairwise(rows[:, 0].searchsorted(edges)), strict=False):
        rows[start:end, :2] -= first
        yield rows[start:end]
