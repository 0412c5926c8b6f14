"""Write down what a network believes of texts, for a smaller one to learn from."""

from collections.abc import Iterator, Sequence

import numpy
import torch
from torch import Tensor

from ..gold import LESSON_SCALE, Lesson
from ..nn.batching import bounded_batches
from ..nn.layers import padded_groups
from .network import LESSON_WIDTH, PairScorer
from .reading import FIRST_NODE, NO_ARGUMENT, Links, Reading

_LEAST_CHANCE = 0.002


@torch.inference_mode()
def teach(network: PairScorer, texts: Sequence[str], context: int) -> Iterator[Lesson]:
    """A lesson for each text. Each must have a word, and be short enough to read at once."""
    documents = ([*network.passages(text, context)] for text in texts)
    sized = ((passages, [len(sentence) for passage in passages for sentence in passage]) for passages in documents)
    for batch in bounded_batches(sized, lambda item: sum(item[1])):
        reading = network.read([passage for passages, _ in batch for passage in passages])
        links = network.link(reading, [], [min(at, context) for _, sizes in batch for at in range(len(sizes))])
        word_of = reading.is_node.nonzero()[:, 0]
        tags, arcs, answers = reading.tags.sigmoid().half(), _arcs(reading, word_of), _answers(links, word_of)
        vectors = (reading.words[:, :LESSON_WIDTH] * LESSON_SCALE).round().clamp(-127, 127).char()
        first = 0
        for _, sizes in batch:
            words = range(first, first := first + sum(sizes))
            yield Lesson(
                tags[words].cpu().numpy(), _among(arcs, words), _among(answers, words), vectors[words].cpu().numpy()
            )


def _arcs(reading: Reading, word_of: Tensor) -> Tensor:
    nodes, is_node = padded_groups(reading.counts)
    chances = reading.arcs.exp() * is_node[:, :, None]
    sentence, dependent, head = found = (chances > _LEAST_CHANCE).nonzero(as_tuple=True)
    return torch.stack([word_of[nodes[sentence, dependent]], word_of[nodes[sentence, head]], chances[found]], 1)


def _answers(links: Links, word_of: Tensor) -> Tensor:
    chances = links.rounds[-1].exp()
    chances[:, NO_ARGUMENT] = 0  # it takes whatever chance is left
    row, answer, case = found = (chances > _LEAST_CHANCE).nonzero(as_tuple=True)
    predicate = links.predicates[row]
    node = torch.where(answer < FIRST_NODE, predicate, answer - FIRST_NODE + links.window_starts[row])
    return torch.stack([word_of[predicate], word_of[node], case, answer.clamp(max=FIRST_NODE), chances[found]], 1)


def _among(rows: Tensor, words: range) -> numpy.ndarray:
    """The rows of these words, with the word numbers in the first two columns counted from the first of them."""
    own = rows[(rows[:, 0] >= words.start) & (rows[:, 0] < words.stop)]
    own[:, :2] -= words.start
    return own.cpu().numpy()
