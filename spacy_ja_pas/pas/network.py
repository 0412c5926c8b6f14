"""The network: reads each sentence once, then scores each predicate against the phrases in its window."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..gold import CASES, EXOPHORS
from ..nn.encoder import Encoder
from ..nn.layers import IMPOSSIBLE, ArcScorer, Dropout, buckets, padded_groups, padded_ranges, projection, take
from ..text.words import Word

# A predicate's answers: no argument, an exophor, then the nodes of its window.
NO_ARGUMENT = 0
FIRST_NODE = 1 + len(EXOPHORS)

_TAG_THRESHOLD = 0.25
_REACH = 128  # in nodes; it keeps time linear in a sentence's length
_CORE_CASES = 4
_DISTANCES = (-8, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 14, 22, 35)
_FURTHEST_SENTENCE = 3
_PATHS = 8
_ATTENTION_HEADS = 4


class Tag(IntEnum):
    NODE = 0  # the head word of a base phrase
    PREDICATE = 1
    VERBAL = 2
    CONJUNCT = 3
    BUNSETSU_START = 4


@dataclass(frozen=True)
class Reading:
    """What each sentence says by itself. A node is a word that heads a base phrase."""

    tags: Tensor  # [words, tags], logits
    is_node: Tensor  # [words]
    is_predicate: Tensor  # [nodes]
    counts: Tensor  # [sentences]: how many nodes each has
    arcs: Tensor  # [sentences, nodes, nodes]: log-probability of each head; a root heads itself
    vectors: Tensor  # [nodes, width]


@dataclass(frozen=True)
class Links:
    """Nodes are numbered from the first one in the buffer."""

    predicates: Tensor  # [predicates]: node numbers
    window_starts: Tensor  # [predicates]: the node that answer FIRST_NODE stands for
    rounds: list[Tensor]  # each [predicates, answers, cases], log-probabilities; the last is the best


class PairScorer(nn.Module):
    def __init__(self, encoder: Encoder, hidden: int) -> None:
        super().__init__()
        width = encoder.width
        self.encoder = encoder
        self.dropout = Dropout()
        self.tagger = nn.Linear(width, len(Tag))
        self.node = nn.Linear(2 * width, width)
        self.arc_scorer = ArcScorer(width, 128)
        self.neighbours = projection(width, 2 * 96)
        self.from_neighbours = nn.Linear(2 * 96, width)
        self.node_norm = nn.LayerNorm(width)

        self.context_query = nn.Linear(width, 128)
        self.context_memory = nn.Linear(width, 2 * 128)
        self.context_distance = nn.Embedding(_FURTHEST_SENTENCE + 1, 2 * 128)
        self.from_context = nn.Linear(128, width)
        self.predicate = nn.Sequential(nn.LayerNorm(width), projection(width, width))
        self.argument = projection(width, width)

        self.predicate_terms = nn.Linear(width, 2 * hidden)
        self.argument_terms = nn.Linear(width, 2 * hidden)
        self.from_paths = nn.Linear(_PATHS, hidden, bias=False)
        self.from_distance = nn.Linear(len(_DISTANCES) + _FURTHEST_SENTENCE + 2, hidden, bias=False)
        self.first_nodes = nn.Linear(hidden, len(CASES))
        self.first_others = nn.Linear(width, FIRST_NODE * len(CASES))

        self.summary = nn.Linear(width, 32)
        self.partner = nn.Linear(width, 2 * 32)
        evidence = 4 * _CORE_CASES
        self.review = projection(width + _CORE_CASES * 32 + (FIRST_NODE + 1) * evidence, hidden)
        self.review_terms = nn.Linear(hidden, hidden)
        self.second_pairs = nn.Linear(hidden + evidence, hidden)
        self.second_nodes = nn.Linear(hidden, len(CASES))
        self.second_others = nn.Linear(hidden, FIRST_NODE * len(CASES))

    def read(self, sentences: Sequence[Sequence[Word]], gold_tags: Tensor | None = None) -> Reading:
        words = self.dropout(self.encoder(sentences))
        tags = self.tagger(words)
        chosen = tags.sigmoid() > _TAG_THRESHOLD
        is_predicate = (chosen if gold_tags is None else gold_tags > 0)[:, Tag.PREDICATE]
        is_node = chosen[:, Tag.NODE] | is_predicate
        if gold_tags is not None:
            is_node |= gold_tags[:, Tag.NODE] > 0
        word_ends = torch.tensor([len(words) for words in sentences], device=words.device).cumsum(0)
        # Every sentence gets a node, so that no table below has an empty row.
        bare = is_node.cumsum(0)[word_ends - 1].diff(prepend=word_ends.new_zeros(1)) == 0
        is_node[word_ends[bare] - 1] = True
        at = is_node.nonzero()[:, 0]
        sentence = torch.bucketize(at, word_ends, right=True)
        counts = sentence.bincount(minlength=len(sentences))
        # The word before the next node is this node's last particle or comma.
        last = torch.minimum(functional.pad(at[1:], (0, 1), value=len(words)), word_ends[sentence]) - 1
        nodes = self.node(torch.cat([take(words, at), take(words, last)], 1))

        index, mask = padded_groups(counts)
        arcs = self.arc_scorer(nodes, index, mask[:, None, :])
        parent = _parents(arcs, mask)
        as_parent, as_child = take(self.neighbours(nodes), index).chunk(2, -1)
        around = torch.cat([parent @ as_parent, parent.mT @ as_child], -1)[mask]
        vectors = self.node_norm(nodes + self.from_neighbours(around))
        return Reading(tags, is_node, is_predicate[at], counts, arcs, vectors)

    def link(self, reading: Reading, buffer: Sequence[Tensor], visible: Sequence[int]) -> Links:
        """`buffer`: the vectors of the sentences just before these. `visible`: how many earlier ones each sees."""
        device = reading.vectors.device
        memory = torch.cat([*buffer, reading.vectors])
        counts = torch.cat([reading.counts.new_tensor([len(vectors) for vectors in buffer]), reading.counts])
        sentence_of = torch.repeat_interleave(counts)
        own = torch.arange(len(buffer), len(counts), device=device)
        ends = counts.cumsum(0)
        starts = (ends - counts)[own]
        window_starts = torch.maximum((ends - counts)[own - own.new_tensor(visible)], starts - _REACH)
        window, in_window = padded_ranges(window_starts, ends[own] - window_starts)
        back = (own[:, None] - sentence_of[window]).clamp(0, _FURTHEST_SENTENCE)

        predicates = reading.is_predicate.nonzero()[:, 0] + starts[0]
        home = sentence_of[predicates] - len(buffer)
        if not len(predicates):
            return Links(predicates, predicates, [memory.new_zeros(0, FIRST_NODE + 1, len(CASES))])
        row, is_row = padded_groups(home.bincount(minlength=len(own)))

        queries = take(memory, predicates)
        context = self._attend(take(self.context_query(queries), row), memory, window, in_window, back)
        queries = self.predicate(queries + self.dropout(self.from_context(context[is_row])))
        arguments = self.argument(memory)

        distance = predicates[:, None] - window[home]
        is_pair = in_window[home] & (distance != 0) & (distance.abs() <= _REACH)
        pair_row, pair_column = is_pair.nonzero(as_tuple=True)
        pair_home = home[pair_row]
        pair_node, pair_back = window[pair_home, pair_column], back[pair_home, pair_column]
        local = predicates - starts[home]
        parent = _parents(reading.arcs, padded_groups(reading.counts)[1])
        paths = _paths(parent)[pair_home, local[pair_row], (pair_node - starts[pair_home]).clamp(min=0)]
        nearness = torch.cat(
            [
                functional.one_hot(buckets(distance[is_pair], _DISTANCES), len(_DISTANCES) + 1),
                functional.one_hot(pair_back, _FURTHEST_SENTENCE + 1),
            ],
            1,
        )
        predicate_sum, predicate_product = (take(t, pair_row) for t in self.predicate_terms(queries).chunk(2, 1))
        argument_sum, argument_product = (take(t, pair_node) for t in self.argument_terms(arguments).chunk(2, 1))
        position = self.from_paths(4 * paths * (pair_back == 0)[:, None]) + self.from_distance(nearness.float())
        pairs = torch.addcmul(predicate_sum + argument_sum + position, predicate_product, argument_product).relu()

        def answers(others: Tensor, nodes: Tensor) -> Tensor:
            table = nodes.new_full((*is_pair.shape, len(CASES)), IMPOSSIBLE).index_put((pair_row, pair_column), nodes)
            return torch.cat([others.unflatten(1, (FIRST_NODE, -1)), table], 1).log_softmax(1)

        other_scores, node_scores = self.first_others(queries), self.first_nodes(pairs)
        first = answers(other_scores, node_scores)

        # Second round: each predicate sees its own first answers and those of the predicates linked to it.
        believed = first[..., :_CORE_CASES].detach().exp()
        above = parent[torch.arange(len(own), device=device)[:, None, None], *_square(local[row] * is_row)]
        asking, asked = take(self.partner(queries), row).chunk(2, -1)
        is_other = is_row[:, None, :] & ~torch.eye(row.shape[1], dtype=torch.bool, device=device)
        partner = (asking @ asked.mT / 4).masked_fill(~is_other, IMPOSSIBLE).softmax(-1)
        by_sentence = take(believed.flatten(1), row)
        shared = [((weights * is_other) @ by_sentence)[is_row] for weights in (above, above.mT, partner)]
        evidence = torch.cat([believed, *(table.view_as(believed) for table in shared)], -1)
        of_nodes = evidence[:, FIRST_NODE:]
        found = believed[:, FIRST_NODE:].mT @ take(self.summary(arguments), window[home])
        totals = torch.cat([evidence[:, :FIRST_NODE].flatten(1), of_nodes.sum(1)], 1)
        review = self.review(torch.cat([queries, found.flatten(1), 2 * totals], 1))
        pairs = self.second_pairs(torch.cat([pairs, 4 * of_nodes[is_pair]], 1))
        pairs = (pairs + take(self.review_terms(review), pair_row)).relu()
        second = answers(other_scores + self.second_others(review), node_scores + self.second_nodes(pairs))
        return Links(predicates, window_starts[home], [first, second])

    def _attend(self, queries: Tensor, memory: Tensor, window: Tensor, in_window: Tensor, back: Tensor) -> Tensor:
        """queries, and the result: [sentences, predicates, 128]."""
        keys, values = (take(self.context_memory(memory), window) + self.context_distance(back) / 2).chunk(2, -1)
        query, key, value = (t.unflatten(2, (_ATTENTION_HEADS, -1)).transpose(1, 2) for t in (queries, keys, values))
        attended = functional.scaled_dot_product_attention(query, key, value, in_window[:, None, None, :])
        return attended.transpose(1, 2).flatten(2)


def _square(index: Tensor) -> tuple[Tensor, Tensor]:
    return index[:, :, None], index[:, None, :]


def _parents(arcs: Tensor, mask: Tensor) -> Tensor:
    """[sentences, dependent, head] probabilities, zero for a root and for padding."""
    parent = arcs.detach().exp() * mask[:, :, None]
    parent.diagonal(dim1=1, dim2=2).zero_()
    return parent


def _paths(parent: Tensor) -> Tensor:
    """[sentences, predicate, argument, _PATHS]: how probably the tree joins the two in each of these ways."""
    grandparent = parent @ parent
    ancestor = parent + grandparent
    ancestor = ancestor + grandparent @ ancestor
    ancestor = ancestor + (grandparent @ grandparent) @ ancestor
    siblings, hangs_above = parent @ parent.mT, ancestor @ parent.mT
    ways = [parent, parent.mT, grandparent, grandparent.mT, ancestor, ancestor.mT, siblings, hangs_above]
    return torch.stack(ways, -1).clamp(max=1)
