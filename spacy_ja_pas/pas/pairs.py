"""What scoring a node against those in its window takes, for predicates and for nouns alike."""

import torch
from torch import Tensor

from ..nn.layers import IMPOSSIBLE, take
from .base import FIRST_NODE, Links
from .windows import Windows


def pair_states(asking: Tensor, asked: Tensor, windows: Windows, features: Tensor, weights: Tensor) -> Tensor:
    """[pairs, hidden], from [rows, 2 * hidden] and [nodes, 2 * hidden]. The largest tensors by far: built in place."""
    (asking_sum, asking_product), (asked_sum, asked_product) = asking.chunk(2, 1), asked.chunk(2, 1)
    rows, nodes = windows.pair_rows, windows.pair_nodes
    pairs = asking_sum.index_select(0, rows).add_(asked_sum.index_select(0, nodes))
    pairs.addcmul_(take(asking_product, rows), take(asked_product, nodes))
    return pairs.addmm_(features, weights.T).relu_()


def answer_table(others: Tensor, nodes: Tensor, windows: Windows) -> Tensor:
    """[rows, answers, relations]: log-probabilities, from [rows, FIRST_NODE * relations] and [pairs, relations]."""
    table = nodes.new_full((*windows.is_pair.shape, nodes.shape[1]), IMPOSSIBLE)
    table.index_put_((windows.pair_rows, windows.pair_columns), nodes)
    return torch.cat([others.unflatten(1, (FIRST_NODE, -1)), table], 1).log_softmax(1)


def no_links(windows: Windows, memory: Tensor, relations: int) -> Links:
    table = memory.new_zeros(0, FIRST_NODE + 1, relations)
    return Links(windows.predicates, windows.predicates, [table], table[:, 0])
