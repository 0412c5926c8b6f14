"""The transition system that parses, reorders and punctuates a sequence of bunsetsu, numbered from 0.

It has a queue, a stack and a reordering stack. The *front* is the top of the reordering stack or, when that is
empty, the first of the queue.
"""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

Tree = tuple[int, ...]  # a subtree in its output order, so its root is last


class Action(Enum):
    SHIFT = "Shift"  # push the front onto the stack
    SHIFT_COMMA = "Shift-Comma"  # the same, with a comma after it
    REDUCE = "Reduce"  # the stack's top, and all it has changed places with, depend on the front
    REDUCE_COMMA = "Reduce-Comma"  # the same, with a comma after the top
    SWAP = "Swap"  # push the stack's top, then the front, onto the reordering stack


class State(NamedTuple):
    size: int
    stack: tuple[Tree, ...] = ()
    reordering: tuple[Tree, ...] = ()
    queued: Tree = (0,)  # the first of the queue, with the dependents it has so far
    arcs: tuple[tuple[int, int], ...] = ()  # dependent, head
    commas: frozenset[int] = frozenset()

    @classmethod
    def unmoved(cls, heads: Sequence[int]) -> "State":
        """Where Shift and Reduce alone end, given this tree."""
        return cls(len(heads), queued=tuple(range(len(heads))), arcs=tuple(enumerate(heads[:-1])))

    @property
    def front(self) -> Tree:
        return self.reordering[-1] if self.reordering else self.queued

    @property
    def is_final(self) -> bool:
        return not self.stack and self.front[-1] == self.size - 1

    @property
    def order(self) -> Tree:
        """The output, once the state is final."""
        return self.queued

    @property
    def heads(self) -> list[int]:
        """The tree, once the state is final."""
        return [*(head for _, head in sorted(self.arcs)), -1]

    def legal(self) -> list[Action]:
        actions = []
        if self.stack and not self.reordering:
            actions += [Action.REDUCE, Action.REDUCE_COMMA]
        if self.front[-1] < self.size - 1:
            actions += [Action.SHIFT, Action.SHIFT_COMMA]
            # No pair is swapped back, so every sequence of actions ends.
            if self.stack and self.stack[-1][-1] < self.front[-1]:
                actions.append(Action.SWAP)
        return actions

    def apply(self, action: Action) -> "State":
        size, stack, reordering, queued, arcs, commas = self
        front = self.front
        if action in (Action.REDUCE, Action.REDUCE_COMMA):
            if action is Action.REDUCE_COMMA:
                commas |= {stack[-1][-1]}
            # Swapped trees are siblings: pop until what has been popped is an unbroken stretch of the input.
            while True:
                arcs += ((stack[-1][-1], front[-1]),)
                stack, queued = stack[:-1], stack[-1] + queued
                if min(queued) == front[-1] + 1 - len(queued):
                    return State(size, stack, reordering, queued, arcs, commas)
        if reordering:
            reordering = reordering[:-1]
        else:
            queued = (front[-1] + 1,)
        if action is Action.SWAP:
            return State(size, stack[:-1], (*reordering, stack[-1], front), queued, arcs, commas)
        commas = commas | {front[-1]} if action is Action.SHIFT_COMMA else commas - {front[-1]}
        return State(size, (*stack, front), reordering, queued, arcs, commas)


def oracle(heads: Sequence[int], order: Sequence[int], commas: Sequence[bool]) -> Iterator[Action]:
    """The actions that build this tree, order and commas. The tree is head-final and projective in both orders."""
    rank = {bunsetsu: place for place, bunsetsu in enumerate(order)}
    state = State(len(heads))

    def comma_before_head(bunsetsu: int) -> bool:
        return commas[bunsetsu] and order[rank[bunsetsu] + 1] == heads[bunsetsu]

    while not state.is_final:
        front = state.front[-1]
        top = state.stack[-1][-1] if state.stack else None
        if top is not None and heads[top] == front:
            action = Action.REDUCE_COMMA if comma_before_head(top) else Action.REDUCE
        elif top is not None and heads[top] == heads[front] and rank[top] > rank[front]:
            action = Action.SWAP
        else:
            action = Action.SHIFT_COMMA if commas[front] and not comma_before_head(front) else Action.SHIFT
        yield action
        state = state.apply(action)
