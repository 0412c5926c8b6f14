"""The first paper's network: for each predicate, one pass of stacked GRUs over its sentence and those before it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..nn import chive
from ..nn.batching import similar_lengths
from ..nn.encoder import Encoder
from ..nn.layers import IMPOSSIBLE, Dropout, padded_ranges, take
from ..pas.base import FIRST_NODE, NO_ARGUMENT, EncodedBatch, EncodedSentence, Links, PasNetwork
from ..results.relations import CASES
from ..training.pas.targets import TargetArrays

LABELS = 4  # NONE, then the first three of CASES
_MOST_PADDING = 200  # in words; about what one more run through the time steps costs


class ContextGRU(PasNetwork):
    """The paper is given its predicates. Here `encoder` finds them, and no vector of its reaches the GRUs."""

    def __init__(self, encoder: Encoder, width: int, depth: int, attention_heads: int) -> None:
        super().__init__(encoder)
        self.lemmas = _LemmaEmbedding(width)
        self.layers = nn.ModuleList(nn.GRU(width + 3 * (not at), width, batch_first=True) for at in range(depth))
        self.attention = _SelfAttention(width, attention_heads, batch_first=True) if attention_heads else None
        self.labels = nn.Linear(width, LABELS)
        self.between_layers = Dropout()

    def label(
        self, batch: EncodedBatch, buffer: Sequence[EncodedSentence], visible: Sequence[int]
    ) -> tuple[Tensor, Tensor]:
        """Log-probabilities, [verbal predicates, words, LABELS], and which of the words are in each one's sentence."""
        memory = [*buffer, *batch.encoded]
        row_of, tensor = chive.load_vectors().row, batch.counts.new_tensor
        # The sentences end to end, each followed by the separator, so that every pass reads one stretch.
        rows = [[*(row_of(word.norm) for word in encoded.sentence.words), self.lemmas.separator] for encoded in memory]
        lemmas = self.lemmas(tensor([row for sentence in rows for row in sentence]))
        is_predicate = torch.cat([nn.functional.pad(encoded.is_verbal, (0, 1)) for encoded in memory])
        sizes = tensor([len(sentence) for sentence in rows])
        edges, sentence_of = sizes.cumsum(0) - sizes, torch.repeat_interleave(sizes)
        predicates = (is_predicate & (sentence_of >= len(buffer))).nonzero()[:, 0]
        home = sentence_of[predicates]
        starts = edges[home - tensor(visible)[home - len(buffer)]]
        lengths = (edges + sizes - 1)[home] - starts

        scores = lemmas.new_full((len(predicates), len(batch.tags), LABELS), IMPOSSIBLE)
        is_target = torch.zeros_like(scores[..., 0], dtype=torch.bool)
        for group in map(tensor, similar_lengths(lengths.tolist(), _MOST_PADDING)):
            places, mask = padded_ranges(starts[group], lengths[group])
            own = mask & (places >= edges[home[group], None])
            flags = torch.stack([is_predicate[places], places == predicates[group, None], own], -1)
            passes, _ = own.nonzero(as_tuple=True)
            words = places[own] - edges[len(buffer)] - (home[group[passes]] - len(buffer))
            scores[group[passes], words] = self._run(torch.cat([take(lemmas, places), flags], -1), mask)[own]
            is_target[group[passes], words] = True
        return scores, is_target

    def argument_loss(self, batch: EncodedBatch, visible: list[int], targets: TargetArrays) -> Tensor:
        scores, is_target = self.label(batch, [], visible)
        rows = targets.answers.long()
        predicate, word, case, _, _ = rows[
            batch.is_verbal[rows[:, 0]] & (rows[:, 2] < LABELS - 1) & (rows[:, 3] == FIRST_NODE)
        ].unbind(1)
        labels = torch.zeros_like(is_target, dtype=torch.long)
        labels[batch.is_verbal.cumsum(0)[predicate] - 1, word] = 1 + case
        return nn.functional.nll_loss(scores[is_target], labels[is_target], reduction="sum")

    def _run(self, values: Tensor, mask: Tensor) -> Tensor:
        steps = torch.arange(mask.shape[1], device=mask.device)
        backwards = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)
        backwards = backwards + torch.arange(len(mask), device=mask.device)[:, None] * len(steps)
        for at, layer in enumerate(self.layers):
            if at % 2:
                output = take(layer(take(values.flatten(0, 1), backwards))[0].flatten(0, 1), backwards)
            else:
                output = layer(values)[0]
            output = self.between_layers(output)
            values = values + output if at else output
        if self.attention:
            values = values + self.attention(values, values, values, key_padding_mask=~mask, need_weights=False)[0]
        return self.labels(values).log_softmax(-1)

    def link(self, batch: EncodedBatch, buffer: Sequence[EncodedSentence], visible: Sequence[int]) -> Links:
        """Each word takes its likeliest label; of the words that took a case, the likeliest is the argument."""
        scores, _ = self.label(batch, buffer, visible)
        chances, words = (scores.exp() * (scores == scores.amax(2, keepdim=True)))[..., 1:].max(1)
        node_of = batch.is_node.cumsum(0) - 1
        own = node_of[batch.is_verbal]
        first = torch.repeat_interleave(batch.counts.cumsum(0) - batch.counts, batch.counts)[own]
        nodes = (node_of[words] - first[:, None]).clamp(min=0)
        chances = chances * (nodes != (own - first)[:, None])
        table = scores.new_zeros(len(own), FIRST_NODE + int(batch.counts.max()), len(CASES))
        table[..., : LABELS - 1].scatter_(1, FIRST_NODE + nodes[:, None], chances[:, None])
        table[:, NO_ARGUMENT] = (1 - table.sum(1)).clamp(min=0)
        buffered = sum(len(encoded.vectors) for encoded in buffer)
        return Links(buffered + own, buffered + first, [table.log()], torch.full_like(table[:, 0], IMPOSSIBLE))


class _LemmaEmbedding(nn.Embedding):
    """A row for each chiVe vector, started from its principal components, and one each for unknown and separator."""

    def __init__(self, width: int) -> None:
        self.separator = len(chive.load_vectors().table)
        super().__init__(self.separator + 1, width)

    @torch.no_grad()
    def reset_parameters(self) -> None:
        table = chive.load_vectors().table[:-1]
        centred = table - table.mean(0)
        components = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -self.embedding_dim :]
        nn.init.normal_(self.weight, std=0.3)
        self.weight[: len(table), : components.shape[1]] = 0.3 * components / components.std()


class _SelfAttention(nn.MultiheadAttention):
    def reset_parameters(self) -> None:
        self._reset_parameters()
