from itertools import combinations, product

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ja_pas.reorder.search import best_derivations, best_tree, is_projective
from spacy_ja_pas.reorder.transitions import Action, State, oracle


def test_the_papers_example():
    bunsetsu = ["五十歳を", "今年は", "迎える。"]
    steps = [
        (Action.SHIFT, [(0,)], [], (1,)),
        (Action.SWAP, [], [(0,), (1,)], (2,)),
        (Action.SHIFT_COMMA, [(1,)], [(0,)], (2,)),
        (Action.SHIFT, [(1,), (0,)], [], (2,)),
        (Action.REDUCE, [], [], (1, 0, 2)),
    ]
    state = State(3)
    for action, stack, reordering, queued in steps:
        assert action in state.legal()
        state = state.apply(action)
        assert (list(state.stack), list(state.reordering), state.queued) == (stack, reordering, queued)
    assert state.is_final and dict(state.arcs) == {0: 2, 1: 2}
    assert "".join(bunsetsu[at] + "、" * (at in state.commas) for at in state.order) == "今年は、五十歳を迎える。"
    assert list(oracle([2, 2, -1], [1, 0, 2], [False, True, False])) == [action for action, *_ in steps]


@st.composite
def trees(draw, largest=9):
    size = draw(st.integers(1, largest))
    heads, spine = [-1] * size, [size - 1]
    for at in reversed(range(size - 1)):
        spine = spine[: draw(st.integers(1, len(spine)))]
        heads[at] = spine[-1]
        spine.append(at)
    return heads


def order_of(heads, permute, node):
    dependents = permute([at for at, head in enumerate(heads) if head == node])
    return [at for dependent in dependents for at in order_of(heads, permute, dependent)] + [node]


@given(trees(), st.data())
def test_the_oracle_reaches_every_tree_order_and_commas(heads, data):
    order = order_of(heads, lambda siblings: data.draw(st.permutations(siblings)), len(heads) - 1)
    commas = [data.draw(st.booleans()) for _ in heads[:-1]] + [False]
    state = State(len(heads))
    for action in oracle(heads, order, commas):
        assert action in state.legal()
        state = state.apply(action)
    assert state.is_final and list(state.order) == order
    assert dict(state.arcs) == dict(enumerate(heads[:-1]))
    assert state.commas == {at for at, comma in enumerate(commas) if comma}


@given(st.integers(1, 9), st.data())
def test_any_legal_sequence_ends_in_a_permutation_with_one_projective_tree(size, data):
    state = State(size)
    for _ in range(2 * size * size):
        if not state.is_final:
            state = state.apply(data.draw(st.sampled_from(state.legal())))
    assert state.is_final and not state.legal()
    assert sorted(state.order) == list(range(size)) and len(state.arcs) == size - 1
    heads = dict(state.arcs)
    assert is_projective([heads.get(at, -1) for at in range(size)])
    assert is_projective([state.order.index(heads[at]) if at in heads else -1 for at in state.order])


@given(st.integers(2, 6), st.integers(0, 10_000))
def test_best_tree_is_the_best_of_all(size, seed):
    scores = numpy.where(numpy.tri(size), -1e4, numpy.random.default_rng(seed).normal(size=(size, size)))
    candidates = ([*heads, -1] for heads in product(range(size), repeat=size - 1))
    best = max(filter(is_projective, candidates), key=lambda heads: scores[range(size - 1), heads[:-1]].sum())
    assert best_tree(scores) == best


def sure_of(heads):
    arcs = numpy.where(numpy.tri(len(heads)), -numpy.inf, -20.0)
    arcs[range(len(heads) - 1), heads[:-1]] = 0
    return arcs


def winner(arcs, swaps, may_swap=lambda earlier, later: True):
    return best_derivations(arcs, best_tree(arcs), swaps, may_swap)[0].state


@given(trees(7), st.data())
def test_the_search_finds_the_order_that_all_swap_scores_agree_on(heads, data):
    order = order_of(heads, lambda siblings: data.draw(st.permutations(siblings)), len(heads) - 1)
    siblings = [(a, b) for a, b in combinations(range(len(heads)), 2) if heads[a] == heads[b]]
    state = winner(sure_of(heads), {(a, b): 0.2 if order.index(a) > order.index(b) else -0.2 for a, b in siblings})
    assert state.is_final and (list(state.order), state.heads) == (order, heads)


@given(st.integers(3, 5), st.integers(0, 10_000))
def test_the_search_finds_the_best_of_all_derivations(size, seed):
    rng = numpy.random.default_rng(seed)
    arcs = numpy.where(numpy.tri(size), -numpy.inf, -3 * rng.random((size, size)))
    swaps = {pair: rng.uniform(-0.5, 0.5) for pair in combinations(range(size - 1), 2)}

    def score(state):
        swapped = (
            p
            for p in swaps
            if state.heads[p[0]] == state.heads[p[1]] and state.order.index(p[0]) > state.order.index(p[1])
        )
        return sum(arcs[arc] for arc in state.arcs) + sum(swaps[pair] for pair in swapped)

    states = [State(size)]
    for state in states:
        states += (state.apply(action) for action in state.legal() if "Comma" not in action.value)
    assert score(winner(arcs, swaps)) == pytest.approx(max(score(state) for state in states if state.is_final))


def test_a_swap_can_decide_between_two_trees():
    arcs = sure_of([1, 2, -1])
    arcs[0, 1:] = numpy.log([0.55, 0.45])
    assert (winner(arcs, {(0, 1): 0.1}).heads, winner(arcs, {(0, 1): 0.3}).heads) == ([1, 2, -1], [2, 2, -1])


def test_a_pair_without_a_score_or_without_leave_keeps_its_order():
    arcs, swaps = sure_of([3, 3, 3, -1]), {(0, 2): 1.5, (0, 1): -0.5}
    assert winner(arcs, swaps).order == (1, 2, 0, 3)
    assert winner(arcs, swaps, lambda earlier, later: later != (2,)).order == (0, 1, 2, 3)
