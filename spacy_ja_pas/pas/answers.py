"""From the network's scores for a relation to one answer, and from that to its records."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import torch

from ..results.records import ArgumentRecord
from ..results.relations import EXOPHORS, Kind, kind_in_sentence
from .base import FIRST_NODE, Links
from .buffer import Node, Topic
from .grammar.animacy import can_act, person_of
from .grammar.particles import written_particle

_ANSWERS_POOLED = 4
_LEAST_POOLED = 0.02
_SOMEONE, _TOPICS_SHARE = "不特定:人", 0.7


class Slot(NamedTuple):
    relation: str
    answers: list[Node | str]  # best first; a string is an exophor
    chances: list[float]
    topic_chance: float


class Answer(NamedTuple):
    target: Node | str
    score: float


def slots_of(
    links: Links,
    relations: Sequence[str],
    nodes: Sequence[Node],
    may_have_topic: torch.Tensor,
    temperature: float,
    least: float,
) -> dict[Node, list[Slot]]:
    """For each node that asks, the relations that may score `least`. `nodes` are the buffer's and the batch's."""
    chances = (links.rounds[-1] / temperature).softmax(1)[:, 1:].mT
    topics = (links.topic / temperature).sigmoid() * may_have_topic[links.predicates, None]
    row, relation = (torch.maximum(chances.sum(-1), topics) >= least).nonzero(as_tuple=True)
    best, columns = chances[row, relation].topk(_ANSWERS_POOLED)
    places = torch.where(
        columns < len(EXOPHORS), -1 - columns, columns + 1 - FIRST_NODE + links.window_starts[row, None]
    )
    slots: list[list[Slot]] = [[] for _ in range(len(chances))]
    # Flat lists, since each short-lived one brings the next garbage collection nearer.
    found, own = places.flatten().tolist(), best.flatten().tolist()
    counts = (best >= _LEAST_POOLED).sum(1)
    for at, (asker, number, count, topic) in enumerate(
        zip(*(t.tolist() for t in (row, relation, counts, topics[row, relation])), strict=True)
    ):
        kept = slice(at * _ANSWERS_POOLED, at * _ANSWERS_POOLED + count)
        answers: list[Node | str] = [EXOPHORS[-1 - place] if place < 0 else nodes[place] for place in found[kept]]
        slots[asker].append(Slot(relations[number], answers, own[kept], topic))
    return {nodes[node]: own for node, own in zip(links.predicates.tolist(), slots, strict=True)}


def best_answer(asker: Node, slot: Slot, topic: Topic | None) -> Answer | None:
    """Conjuncts and the mentions of one entity divide its probability between them, so pool it."""
    if len(slot.answers) == 1 and not topic:
        return Answer(_in_turn_of(asker, slot.answers[0]), slot.chances[0])
    share = 1 - slot.topic_chance if topic else 1.0
    candidates = [(target, chance * share) for target, chance in zip(slot.answers, slot.chances, strict=True)]
    if topic:
        chance = slot.topic_chance
        # To the network, a person whom the window does not mention looks like people in general.
        if slot.relation == "ガ" and _SOMEONE in slot.answers and can_act(topic.node.mention.text, topic.node.word):
            _, anyone = candidates[at := slot.answers.index(_SOMEONE)]
            chance, candidates[at] = chance + anyone * _TOPICS_SHARE, (_SOMEONE, anyone * (1 - _TOPICS_SHARE))
        candidates.append((topic.node, chance * topic.score))
    pooled: dict[object, Answer] = {}
    for target, chance in candidates:
        key = _pooling_key(target := _in_turn_of(asker, target))
        first, total = pooled.get(key, (target, 0.0))
        pooled[key] = Answer(first, total + chance)
    return max(pooled.values(), key=lambda answer: answer.score, default=None)


def _in_turn_of(asker: Node, target: Node | str) -> Node | str:
    """Another turn's 私 stands for whoever speaks now."""
    if isinstance(target, Node) and target.entry.turn.speaker != asker.entry.turn.speaker:
        return person_of(target.mention.text) or target
    return target


def last_conjunct(node: Node) -> Node:
    return Node(node.entry, max(node.entry.phrases.conjuncts(node.at)))


def _pooling_key(target: Node | str) -> object:
    if isinstance(target, str):
        return target
    last = last_conjunct(target)
    return last.referent.name if last.referent else last.mention.text


def argument_records(
    asker: Node, own: Container[int], origin: int, case: str, answer: Answer, active_case: str | None
) -> Iterator[ArgumentRecord]:
    """One for each conjunct, best first. `own` holds the asker's nodes, and offsets count from `origin`."""
    target, score = answer
    if isinstance(target, str):
        name = asker.entry.turn.name_of(target)
        yield ArgumentRecord(case, target, "exophora", round(score, 3), active_case=active_case, name=name)
        return
    entry, phrases = target.entry, target.entry.phrases
    conjuncts = phrases.conjuncts(target.at)
    if entry is asker.entry and asker.at in conjuncts:
        conjuncts = {target.at: 1.0}
    elif entry is asker.entry and asker.at < target.at:  # 冷たい in パンと冷たい牛乳 says nothing of the bread
        conjuncts = {node: chance for node, chance in conjuncts.items() if node > asker.at}
    kind, particle = _place(asker, own, case, conjuncts) if entry is asker.entry else ("inter_zero", None)
    shift, distance = entry.offset - asker.entry.offset - origin, asker.entry.number - entry.number
    for node, chance in sorted(conjuncts.items(), key=lambda pair: -pair[1]):
        text, start, *_ = mention = phrases.mention(node, is_quoted=case == "ト")
        (phrase_start, phrase_end), head_end = phrases.phrase(node, mention), phrases.sentence.ends[phrases.heads[node]]
        referent = entry.referents.get(node)
        name = referent.name if referent else entry.turn.name_of(person_of(text))
        offsets = start + shift, phrase_start + shift, phrase_end + shift, head_end + shift
        yield ArgumentRecord(
            case, text, kind, round(score * chance, 3), distance, *offsets, particle, active_case, name
        )


def marking_of(node: Node, *, is_quoted: bool = False) -> tuple[str | None, str | None]:
    """The node's particle as written, and the compound case that it marks."""
    phrases = node.entry.phrases
    return written_particle(phrases.sentence.words, phrases.mention(node.at, is_quoted=is_quoted).last)


def _place(asker: Node, own: Container[int], case: str, conjuncts: dict[int, float]) -> tuple[Kind, str | None]:
    phrases, last = asker.entry.phrases, max(conjuncts)
    particle, marked = marking_of(Node(asker.entry, last), is_quoted=case == "ト")
    parent = phrases.parents[last]
    # The corpora hang AからBまで's A on B, and A of Aによって on よって.
    if parent not in own and ((case == "カラ" and particle == "から") or marked == case):
        parent = phrases.parents[parent]
    is_dependent = parent in own and last < asker.at
    is_head = any(phrases.parents[node] in conjuncts for node in range(asker.at, last) if node in own)
    kind = kind_in_sentence(case, [*phrases.particles(last), marked or ""], is_dependent=is_dependent, is_head=is_head)
    return kind, particle if is_dependent or (last < asker.at and particle in ("は", "も")) else None
