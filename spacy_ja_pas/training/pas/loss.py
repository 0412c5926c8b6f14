"""The training loss, from gold annotation and from a teacher's lessons."""

from functools import partial
from typing import NamedTuple, Protocol, runtime_checkable

import torch
from spacy.training import Example
from torch import Tensor
from torch.nn import functional

from ...nn.layers import IMPOSSIBLE, on_device, take
from ...pas.base import FIRST_NODE, NO_ARGUMENT, EncodedBatch, Inputs, Links, PasNetwork
from ...pas.component import PasPipe
from ...pas.network import PairNetwork
from ...results.relations import CASES
from ...text.sentences import split_sentences
from ..gold import VECTOR_SCALE, Annotation, labels_of
from .targets import Grade, TargetArrays, Targets

# Any coreferent mention is right, but the annotated one is the mention that readers expect.
_WEIGHT_OF_ANNOTATED_MENTION = 0.25
_WEIGHT_OF_FIRST_ROUND = 0.3
_WEIGHT_OF_ARCS = 0.7
_WEIGHT_OF_NOUNS = 0.7
_WEIGHT_OF_TEACHER_VECTORS = 4.0


@runtime_checkable
class HasOwnLoss(Protocol):
    """A network that is not trained on what its `link` gives."""

    def argument_loss(self, batch: EncodedBatch, visible: list[int], targets: TargetArrays) -> Tensor: ...


class Prepared(NamedTuple):
    inputs: Inputs
    targets: TargetArrays
    visible: list[int]
    cases: str | None  # of the annotated documents, if there are any


def prepare_pas(pipe: PasPipe, examples: list[Example]) -> Prepared | None:
    network, context, targets, cases = pipe.network, pipe.context_sentences, Targets(), None
    for example in examples:
        text, gold = example.reference.text, labels_of(example.reference)
        if isinstance(gold, Annotation):
            cases = gold.cases
        # Lessons of format 1 number the words of a text in which markers were words too.
        sentences = split_sentences(text, reads_markers=isinstance(gold, Annotation) or gold.relations > len(CASES))
        targets.add(text, list(network.segments(sentences, context)), gold, context)
    if not targets.segments:
        return None
    inputs = network.prepare(targets.segments)
    if isinstance(network, PairNetwork):  # it needs only the arrays, and sentences are slow to leave a worker
        inputs = inputs._replace(sentences=[])
    return Prepared(inputs, targets.arrays(), [min(position, context) for position in targets.positions], cases)


def pas_loss(pipe: PasPipe, prepared: Prepared) -> Tensor:
    network = pipe.network
    if prepared.cases:
        pipe.cfg["cases"] = prepared.cases
    targets = on_device(prepared.targets, network.tagger.weight.device)
    batch = network.encode_inputs(prepared.inputs, targets.tags)
    loss = 0.5 * functional.binary_cross_entropy_with_logits(batch.tags, targets.tags, reduction="sum")
    loss = loss + _WEIGHT_OF_ARCS * _arc_loss(batch, targets.arcs)
    argument_loss = network.argument_loss if isinstance(network, HasOwnLoss) else partial(_argument_loss, network)
    return (loss + argument_loss(batch, prepared.visible, targets)) / len(targets.tags)


def _argument_loss(network: PasNetwork, batch: EncodedBatch, visible: list[int], targets: TargetArrays) -> Tensor:
    loss = _link_loss(network.link(batch, [], visible), 0, batch, targets, network.temperature)
    if nouns := network.link_nouns(batch, [], visible):
        loss = loss + _WEIGHT_OF_NOUNS * _link_loss(nouns, len(CASES), batch, targets, network.temperature)
    if len(targets.vector_words) and isinstance(network, PairNetwork):
        wanted = targets.teacher_vectors / VECTOR_SCALE
        guessed = network.for_training(take(batch.words, targets.vector_words))
        loss += _WEIGHT_OF_TEACHER_VECTORS * (guessed[:, : wanted.shape[1]] - wanted).square().mean(1).sum()
    return loss


def _link_loss(
    links: Links, first_relation: int, batch: EncodedBatch, targets: TargetArrays, temperature: float
) -> Tensor:
    tensor, node_of = batch.tags.new_tensor, batch.is_node.cumsum(0) - 1
    if not len(links.predicates):
        return tensor(0.0)
    shift = tensor([0, 0, first_relation, 0, 0])

    def table(rows: Tensor) -> Tensor:
        return _table(links, node_of, rows - shift)

    words = batch.is_node.nonzero()[links.predicates, 0]
    is_taught = torch.zeros_like(batch.is_node).index_fill_(0, targets.taught_words, True)[words, None]
    losses = torch.zeros_like(links.topic)
    if len(targets.taught_words) < len(targets.tags):
        losses = losses + ~is_taught * _gold_losses(links, table(targets.answers))
    if len(targets.taught_words):
        losses = losses + is_taught * _soft_losses(links, table(targets.beliefs), temperature)
    if len(targets.topics):
        # One is added to each chance, so that 0 means no topic.
        word, relation, chance = targets.topics.unbind(1)
        chances = table(torch.stack([word, word, relation, 0 * word + NO_ARGUMENT, 1 + chance], 1))[:, NO_ARGUMENT] - 1
        is_topic = chances.clamp(min=0)
        missed = functional.binary_cross_entropy_with_logits(links.topic, is_topic, reduction="none")
        losses = (1 - is_topic) * losses + (chances >= 0) * missed
    relations = first_relation + torch.arange(losses.shape[1], device=losses.device)
    return (losses * (relations < targets.relations[words, None])).sum()


def _arc_loss(batch: EncodedBatch, rows: Tensor) -> Tensor:
    arcs = (batch.is_node.cumsum(0) - 1)[rows[:, :2].long()]
    sentence = torch.repeat_interleave(batch.counts)[arcs]
    within = sentence[:, 0] == sentence[:, 1]
    local = (arcs - (batch.counts.cumsum(0) - batch.counts)[sentence])[within]
    return -(batch.arcs[sentence[within, 0], local[:, 0], local[:, 1]] * rows[within, 2]).sum()


def _table(links: Links, node_of: Tensor, rows: Tensor) -> Tensor:
    """[predicates, answers, cases]: each row's last value, and 0 where no possible answer has a row."""
    first = links.rounds[0]
    predicate, word, case, other = rows[:, :4].long().unbind(1)
    row = torch.searchsorted(links.predicates, node_of[predicate]).clamp(max=len(links.predicates) - 1)
    column = (node_of[word] - links.window_starts[row]) * (other == FIRST_NODE)
    usable = (links.predicates[row] == node_of[predicate]) & (column >= 0) & (other + column < first.shape[1])
    usable &= (case >= 0) & (case < first.shape[2])
    place = (row * first.shape[1] + other + column) * first.shape[2] + case
    table = first.new_zeros(first.numel()).scatter_reduce_(0, place * usable, rows[:, 4] * usable, "amax")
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


def _soft_losses(links: Links, chances: Tensor, temperature: float) -> Tensor:
    """[predicates, cases]. It is the scores that users see, after the temperature, that should match the teacher's."""
    chances[:, NO_ARGUMENT] = (1 - chances.sum(1)).clamp(min=0)
    *earlier, last = (-(chances * (scores / temperature).log_softmax(1)).sum(1) for scores in links.rounds)
    return temperature * (last + _WEIGHT_OF_FIRST_ROUND * sum(earlier))
