"""The training loss, from gold annotation and from a teacher's lessons."""

from collections.abc import Sequence
from functools import singledispatch

import numpy
import torch
from torch import Tensor
from torch.nn import functional

from ..gold import CASES, LESSON_SCALE, Annotation, Lesson
from ..nn.layers import IMPOSSIBLE, take
from .context_gru import LABELS, ContextGRU
from .network import PairScorer
from .reading import FIRST_NODE, NO_ARGUMENT, Links, PasNetwork, Reading
from .targets import Grade, Targets

# Any coreferent mention is right, but the annotated one is the mention that readers expect.
_WEIGHT_OF_ANNOTATED_MENTION = 0.25
_WEIGHT_OF_FIRST_ROUND = 0.3
_WEIGHT_OF_ARCS = 0.7
_WEIGHT_OF_NOUNS = 0.7
_WEIGHT_OF_TEACHER_VECTORS = 12.0


def pas_loss(network: PasNetwork, documents: Sequence[tuple[str, Annotation | Lesson]], context: int) -> Tensor | None:
    targets = Targets()
    for text, gold in documents:
        targets.add(text, list(network.passages(text, context)), gold, context)
    if not targets.passages:
        return None
    tags = network.tagger.weight.new_tensor(targets.tags)
    reading = network.read(targets.passages, tags)
    visible = [min(position, context) for position in targets.positions]
    loss = 0.5 * functional.binary_cross_entropy_with_logits(reading.tags, tags, reduction="sum")
    loss = loss + _WEIGHT_OF_ARCS * _arc_loss(reading, tags.new_tensor(targets.arcs))
    return (loss + _argument_loss(network, reading, visible, targets)) / len(tags)


@singledispatch
def _argument_loss(network: PasNetwork, reading: Reading, visible: list[int], targets: Targets) -> Tensor:
    raise NotImplementedError(f"{type(network).__name__} has no loss")


@_argument_loss.register
def _label_loss(network: ContextGRU, reading: Reading, visible: list[int], targets: Targets) -> Tensor:
    scores, is_target = network.label(reading, [], visible)
    rows = reading.counts.new_tensor(targets.answers).view(-1, 5)
    predicate, word, case, _, _ = rows[
        reading.is_verbal[rows[:, 0]] & (rows[:, 2] < LABELS - 1) & (rows[:, 3] == FIRST_NODE)
    ].unbind(1)
    labels = torch.zeros_like(is_target, dtype=torch.long)
    labels[reading.is_verbal.cumsum(0)[predicate] - 1, word] = 1 + case
    return functional.nll_loss(scores[is_target], labels[is_target], reduction="sum")


@_argument_loss.register
def _pair_loss(network: PairScorer, reading: Reading, visible: list[int], targets: Targets) -> Tensor:
    loss = _link_loss(network.link(reading, [], visible), 0, reading, targets, network.temperature)
    nouns = network.link_nouns(reading, [], visible)
    loss = loss + _WEIGHT_OF_NOUNS * _link_loss(nouns, len(CASES), reading, targets, network.temperature)
    if targets.taught_words:
        wanted = loss.new_tensor(numpy.concatenate(targets.teacher_vectors)) / LESSON_SCALE
        guessed = network.for_training(take(reading.words, reading.counts.new_tensor(targets.taught_words)))
        loss += _WEIGHT_OF_TEACHER_VECTORS * (guessed[:, : wanted.shape[1]] - wanted).square().mean(1).sum()
    return loss


def _link_loss(links: Links, first_relation: int, reading: Reading, targets: Targets, temperature: float) -> Tensor:
    tensor, node_of = reading.tags.new_tensor, reading.is_node.cumsum(0) - 1
    if not len(links.predicates):
        return tensor(0.0)

    def table(rows: Tensor) -> Tensor:
        return _table(links, node_of, rows.view(-1, 5) - tensor([0, 0, first_relation, 0, 0]))

    words = reading.is_node.nonzero()[links.predicates, 0]
    is_taught = torch.isin(words, node_of.new_tensor(targets.taught_words))[:, None]
    losses = torch.zeros_like(links.topic)
    if not is_taught.all():
        losses = losses + ~is_taught * _gold_losses(links, table(tensor(targets.answers)))
    if is_taught.any():
        losses = losses + is_taught * _lesson_losses(
            links, table(tensor(numpy.concatenate(targets.beliefs))), temperature
        )
    if targets.topics:
        # One is added to each chance, so that 0 means no topic.
        word, relation, chance = tensor(targets.topics).unbind(1)
        chances = table(torch.stack([word, word, relation, 0 * word + NO_ARGUMENT, 1 + chance], 1))[:, NO_ARGUMENT] - 1
        is_topic = chances.clamp(min=0)
        missed = functional.binary_cross_entropy_with_logits(links.topic, is_topic, reduction="none")
        losses = (1 - is_topic) * losses + (chances >= 0) * missed
    relations = first_relation + torch.arange(losses.shape[1], device=losses.device)
    return losses[relations < node_of.new_tensor(targets.relations)[words, None]].sum()


def _arc_loss(reading: Reading, rows: Tensor) -> Tensor:
    arcs = (reading.is_node.cumsum(0) - 1)[rows[:, :2].long()]
    sentence = torch.repeat_interleave(reading.counts)[arcs]
    within = sentence[:, 0] == sentence[:, 1]
    local = (arcs - (reading.counts.cumsum(0) - reading.counts)[sentence])[within]
    return -(reading.arcs[sentence[within, 0], local[:, 0], local[:, 1]] * rows[within, 2]).sum()


def _table(links: Links, node_of: Tensor, rows: Tensor) -> Tensor:
    """[predicates, answers, cases]: each row's last value, and 0 where no possible answer has a row."""
    rows, first = rows.view(-1, 5), links.rounds[0]
    predicate, word, case, other = rows[:, :4].long().unbind(1)
    row = torch.searchsorted(links.predicates, node_of[predicate]).clamp(max=len(links.predicates) - 1)
    column = (node_of[word] - links.window_starts[row]) * (other == FIRST_NODE)
    usable = (links.predicates[row] == node_of[predicate]) & (column >= 0) & (other + column < first.shape[1])
    usable &= (case >= 0) & (case < first.shape[2])
    place = (row * first.shape[1] + other + column) * first.shape[2] + case
    table = first.new_zeros(first.numel()).scatter_reduce_(0, place[usable], rows[usable, 4], "amax")
    return table.view_as(first) * (first > IMPOSSIBLE / 2)


def _gold_losses(links: Links, table: Tensor) -> Tensor:
    """[predicates, cases]. `table` holds the Grade of each right answer."""
    accepted, gold = table >= Grade.COREFERENT, table == Grade.ANNOTATED
    # With every mention out of the window, the right answer is to give none.
    accepted[:, NO_ARGUMENT] |= ~accepted.any(1)
    gold |= accepted & ~gold.any(1, keepdim=True)

    def missed(scores: Tensor, mask: Tensor) -> Tensor:
        return -scores.masked_fill(~mask, IMPOSSIBLE).logsumexp(1)

    *earlier, last = links.rounds
    return (
        (1 - _WEIGHT_OF_ANNOTATED_MENTION) * missed(last, accepted)
        + _WEIGHT_OF_ANNOTATED_MENTION * missed(last, gold)
        + _WEIGHT_OF_FIRST_ROUND * sum(missed(scores, accepted) for scores in earlier)
    )


def _lesson_losses(links: Links, chances: Tensor, temperature: float) -> Tensor:
    """[predicates, cases]. It is the scores that users see, after the temperature, that should match the teacher's."""
    chances[:, NO_ARGUMENT] = (1 - chances.sum(1)).clamp(min=0)
    *earlier, last = (-(chances * (scores / temperature).log_softmax(1)).sum(1) for scores in links.rounds)
    return temperature * (last + _WEIGHT_OF_FIRST_ROUND * sum(earlier))
