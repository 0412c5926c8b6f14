"""Which nodes each predicate may take as arguments, and where they stand from it. Nothing here is learnt."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ..nn.layers import buckets, padded_groups, padded_ranges, take

PATHS = 8
FURTHEST_SENTENCE = 3
_DISTANCES = (-8, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 14, 22, 35)
NEARNESSES = len(_DISTANCES) + 1 + FURTHEST_SENTENCE + 1
_REACH = 128  # in nodes; it keeps time linear in a sentence's length


class Windows:
    """A sentence's window is its own nodes and those of the sentences it sees, numbered from the buffer's first."""

    def __init__(self, buffered: Sequence[int], counts: Tensor, is_predicate: Tensor, visible: Sequence[int]) -> None:
        """`buffered` and `counts`: nodes in each sentence of the buffer and of the batch."""
        every = torch.cat([counts.new_tensor(buffered), counts])
        sentence_of = torch.repeat_interleave(every)
        ends = every.cumsum(0)
        own = torch.arange(len(buffered), len(every), device=counts.device)

        # [sentences], then [sentences, widest window]
        self.own_starts = (ends - every)[own]
        self.starts = torch.maximum((ends - every)[own - own.new_tensor(visible)], self.own_starts - _REACH)
        self.nodes, self.is_node = padded_ranges(self.starts, ends[own] - self.starts)
        self.sentences_back = (own[:, None] - sentence_of[self.nodes]).clamp(0, FURTHEST_SENTENCE)

        # [predicates], then [sentences, most predicates]
        self.predicates = is_predicate.nonzero()[:, 0] + self.own_starts[0]
        self.home = sentence_of[self.predicates] - len(buffered)
        self.local = self.predicates - self.own_starts[self.home]
        self.rows, self.is_row = padded_groups(self.home.bincount(minlength=len(own)))

        # [predicates, widest window], then [pairs]
        distance = self.predicates[:, None] - self.nodes[self.home]
        self.is_pair = self.is_node[self.home] & (distance != 0) & (distance.abs() <= _REACH)
        self.pair_rows, self.pair_columns = self.is_pair.nonzero(as_tuple=True)
        self.pair_nodes = self.starts[self.home][self.pair_rows] + self.pair_columns

    def positions(self, paths: Tensor) -> Tensor:
        """[pairs, PATHS + NEARNESSES]: how probably the tree joins the two in each way, then one-hot distances."""
        home = self.home[self.pair_rows]
        back = self.sentences_back[home, self.pair_columns]
        local = (self.pair_nodes - self.own_starts[home]).clamp(min=0)
        size = paths.shape[1]
        paths = take(paths.flatten(0, 2), (home * size + self.local[self.pair_rows]) * size + local)
        distance = buckets(self.predicates[self.pair_rows] - self.pair_nodes, _DISTANCES)
        table = functional.pad(4 * paths * (back == 0)[:, None], (0, NEARNESSES))
        return table.scatter_(1, PATHS + torch.stack([distance, len(_DISTANCES) + 1 + back], 1), 1.0)

    def between_predicates(self, parents: Tensor) -> Tensor:
        """[sentences, predicates, predicates]: the probability that one depends on the other."""
        local = self.local[self.rows] * self.is_row
        sentence = torch.arange(len(local), device=local.device)
        return parents[sentence[:, None, None], local[:, :, None], local[:, None, :]]


def tree_paths(parent: Tensor) -> Tensor:
    """[sentences, predicate, argument, PATHS]."""
    grandparent = parent @ parent
    ancestor = parent + grandparent
    ancestor = ancestor + grandparent @ ancestor
    ancestor = ancestor + (grandparent @ grandparent) @ ancestor
    siblings, hangs_above = parent @ parent.mT, ancestor @ parent.mT
    ways = [parent, parent.mT, grandparent, grandparent.mT, ancestor, ancestor.mT, siblings, hangs_above]
    return torch.stack(ways, -1).clamp_(max=1)
