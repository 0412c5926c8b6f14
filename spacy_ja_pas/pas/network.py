"""The default network: reads each sentence once, then scores each predicate against the phrases in its window."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..nn.encoder import Encoder
from ..nn.layers import IMPOSSIBLE, Linear, projection, take
from ..results.relations import CASES, SIMPLE_CASES
from .base import FIRST_NODE, NO_ARGUMENT, EncodedBatch, EncodedSentence, Links, PasNetwork
from .nouns import NounLinker
from .pairs import answer_table, no_links, pair_states
from .windows import FURTHEST_SENTENCE, NEARNESSES, PATHS, Windows

DISTILLED_WIDTH = 192

_CORE_CASES = 4
_NEGLIGIBLE = math.log(0.0005)  # most pairs score less in the first round, and skip the second
_ATTENTION_HEADS = 4
_NOUN_OUTPUTS = ("nouns.nodes", "nouns.others", "nouns.topic")
_NO = -10.0  # a logit that gives no answer, but that training can still raise


class PairNetwork(PasNetwork):
    # It has seen its training data often, and is too sure. Chosen on dev for the least calibration error.
    temperature = 1.3

    def __init__(self, encoder: Encoder, hidden: int, phrase_depth: int) -> None:
        super().__init__(encoder, phrase_depth)
        width = encoder.width
        self.context_query = Linear(width, 128)
        self.context_memory = Linear(width, 2 * 128)
        self.context_distance = nn.Embedding(FURTHEST_SENTENCE + 1, 2 * 128)
        self.from_context = Linear(128, width)
        self.predicate = nn.Sequential(nn.LayerNorm(width), projection(width, width))
        self.argument = projection(width, width)

        self.predicate_terms = Linear(width, 2 * hidden)
        self.argument_terms = Linear(width, 2 * hidden)
        self.from_paths = Linear(PATHS, hidden, bias=False)
        self.from_distance = Linear(NEARNESSES, hidden, bias=False)
        self.first_nodes = Linear(hidden, len(CASES))
        self.first_others = Linear(width, FIRST_NODE * len(CASES))

        self.summary = Linear(width, 32)
        self.partner = Linear(width, 2 * 32)
        evidence = 4 * _CORE_CASES
        self.review = projection(width + _CORE_CASES * 32 + (FIRST_NODE + 1) * evidence, hidden)
        self.review_terms = Linear(hidden, hidden)
        self.second_pairs = Linear(hidden + evidence, hidden)
        self.second_nodes = Linear(hidden, len(CASES))
        self.second_others = Linear(hidden, FIRST_NODE * len(CASES))
        self.topic = Linear(hidden, len(CASES))
        self.nouns = NounLinker(width)
        self.for_training = Linear(width, DISTILLED_WIDTH)  # guesses a teacher's word vectors

    def link(self, batch: EncodedBatch, buffer: Sequence[EncodedSentence], visible: Sequence[int]) -> Links:
        memory = torch.cat([*(encoded.vectors for encoded in buffer), batch.vectors])
        windows = Windows([len(encoded.vectors) for encoded in buffer], batch.counts, batch.is_predicate, visible)
        if not len(windows.predicates):
            return no_links(windows, memory, len(CASES))
        predicates, arguments = self._in_context(memory, windows), self.argument(memory)
        pairs = self._pairs(predicates, arguments, windows, batch.paths)
        others, nodes = self.first_others(predicates), self.first_nodes(pairs)
        first = answer_table(others, nodes, windows)

        # In a second round, each predicate sees its own first answers and those of the predicates linked to it.
        evidence = self._evidence(first, predicates, windows, batch.parents)
        of_nodes = evidence[:, FIRST_NODE:]
        found = of_nodes[..., :_CORE_CASES].mT @ take(self.summary(arguments), windows.nodes[windows.home])
        totals = torch.cat([evidence[:, :FIRST_NODE].flatten(1), of_nodes.sum(1)], 1)
        review = self.review(torch.cat([predicates, found.flatten(1), 2 * totals], 1))
        rows, columns = windows.pair_rows, windows.pair_columns
        best_first = first.detach().amax(2)[rows, FIRST_NODE + columns]
        live = (best_first > (-math.inf if self.training else _NEGLIGIBLE)).nonzero()[:, 0]
        pairs = self.second_pairs(torch.cat([take(pairs, live), 4 * of_nodes[rows[live], columns[live]]], 1))
        pairs = pairs.add_(take(self.review_terms(review), rows[live])).relu_()
        second = answer_table(
            others + self.second_others(review), nodes.index_add(0, live, self.second_nodes(pairs)), windows
        )
        return Links(windows.predicates, windows.starts[windows.home], [first, second], self.topic(review))

    def link_nouns(self, batch: EncodedBatch, buffer: Sequence[EncodedSentence], visible: Sequence[int]) -> Links:
        return self.nouns(batch, buffer, visible)

    def upgraded(self, weights: dict[str, Tensor]) -> dict[str, Tensor]:
        """Weights of format 1 know the simple cases alone. The outputs that they lack are added, and say no."""
        with torch.random.fork_rng(devices=[]):  # so that the same file always gives the same weights
            torch.manual_seed(0)
            self.nouns.load_state_dict(NounLinker(self.encoder.width).state_dict())
        own = {name: tensor.clone() for name, tensor in self.state_dict().items()}
        for layer in ("first_nodes", "first_others", "second_nodes", "second_others", "topic", *_NOUN_OUTPUTS):
            weight, bias = own[f"{layer}.weight"].zero_(), own[f"{layer}.bias"].fill_(_NO)
            if layer.endswith("others"):
                bias.view(FIRST_NODE, -1)[NO_ARGUMENT] = 0
            for name, new in ((f"{layer}.weight", weight), (f"{layer}.bias", bias)):
                if (old := weights.pop(name, None)) is not None:
                    new.unflatten(0, (-1, len(CASES)))[:, : len(SIMPLE_CASES)] = old.unflatten(
                        0, (-1, len(SIMPLE_CASES))
                    )
                weights[name] = new
        return {name: tensor for name, tensor in own.items() if name.startswith("nouns.")} | weights

    def _in_context(self, memory: Tensor, windows: Windows) -> Tensor:
        """[predicates, width]: each predicate, having attended to its window."""
        own = take(memory, windows.predicates)
        remembered = take(self.context_memory(memory), windows.nodes)
        remembered = remembered.add_(self.context_distance(windows.sentences_back), alpha=0.5)
        parts = take(self.context_query(own), windows.rows), *remembered.chunk(2, -1)
        query, key, value = (part.unflatten(2, (_ATTENTION_HEADS, -1)).transpose(1, 2) for part in parts)
        attended = functional.scaled_dot_product_attention(query, key, value, windows.is_node[:, None, None, :])
        context = attended.transpose(1, 2).flatten(2)[windows.is_row]
        return self.predicate(own + self.dropout(self.from_context(context)))

    def _pairs(self, predicates: Tensor, arguments: Tensor, windows: Windows, paths: Tensor) -> Tensor:
        weights = torch.cat([self.from_paths.weight, self.from_distance.weight], 1)
        terms = self.predicate_terms(predicates), self.argument_terms(arguments)
        return pair_states(*terms, windows, windows.positions(paths), weights)

    def _evidence(self, first: Tensor, predicates: Tensor, windows: Windows, parents: Tensor) -> Tensor:
        """[predicates, answers, 4 * core cases]: its own first answers, its head's, its dependents' and a partner's."""
        believed = first[..., :_CORE_CASES].detach().exp()
        above = windows.between_predicates(parents)
        asking, asked = take(self.partner(predicates), windows.rows).chunk(2, -1)
        is_other = windows.is_row[:, None, :] & ~torch.eye(above.shape[1], dtype=torch.bool, device=above.device)
        partner = (asking @ asked.mT / 4).masked_fill(~is_other, IMPOSSIBLE).softmax(-1)
        by_sentence = take(believed.flatten(1), windows.rows)
        shared = (((weights * is_other) @ by_sentence)[windows.is_row] for weights in (above, above.mT, partner))
        return torch.cat([believed, *(table.view_as(believed) for table in shared)], -1)
