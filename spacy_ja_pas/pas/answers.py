"""From the network's scores for a relation to one answer, and from that to its records."""

from collections.abc import Iterator, Sequence
from math import log1p
from typing import NamedTuple

import numpy

from ..results.records import ArgumentRecord
from ..results.relations import EXOPHORS, Kind, kind_in_sentence
from .base import FIRST_NODE, NO_ARGUMENT, Links
from .buffer import Node, Topic
from .grammar.animacy import can_act, person_of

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
    may_have_topic: numpy.ndarray,
    temperature: float,
    least: float,
) -> dict[Node, list[Slot]]:
    """For each node that asks, the relations that may score `least`. `nodes` are the buffer's and the batch's."""
    askers = links.predicates.numpy(force=True)
    topics = (links.topic / temperature).sigmoid().numpy(force=True) * may_have_topic[askers, None]
    rows, numbers, chances = _open_slots(links.rounds[-1].numpy(force=True), topics >= least, temperature, least)
    found = [
        Slot(relations[number], [], [], topic)
        for number, topic in zip(numbers.tolist(), topics[rows, numbers].tolist(), strict=True)
    ]
    owners, columns = (chances >= _LEAST_POOLED).nonzero()
    places = columns + 1 - FIRST_NODE + links.window_starts.numpy(force=True)[rows[owners]]
    own_chances = chances[owners, columns]
    best_first = (-own_chances).argsort(kind="stable")
    answers = (values[best_first].tolist() for values in (own_chances, owners, columns, places))
    for chance, owner, column, place in zip(*answers, strict=True):
        if len((slot := found[owner]).answers) < _ANSWERS_POOLED:
            slot.answers.append(EXOPHORS[column] if column < len(EXOPHORS) else nodes[place])
            slot.chances.append(chance)
    slots: dict[Node, list[Slot]] = {nodes[asker]: [] for asker in askers.tolist()}
    for asker, slot in zip(askers[rows].tolist(), found, strict=True):
        slots[nodes[asker]].append(slot)
    return slots


def _open_slots(
    scores: numpy.ndarray, is_topical: numpy.ndarray, temperature: float, least: float
) -> tuple[numpy.ndarray, numpy.ndarray, numpy.ndarray]:
    """The row and relation of each slot that may score `least`, and [slots, exophors and nodes]: their chances."""
    # Most slots are so surely empty that no answer could reach _LEAST_POOLED, and those need no softmax.
    may_be_filled = scores[:, NO_ARGUMENT] <= -log1p(_LEAST_POOLED**temperature)
    rows, numbers = (may_be_filled | is_topical).nonzero()
    weights = numpy.exp(scores[rows, :, numbers] / temperature)
    chances = weights[:, 1:] / weights.sum(1, keepdims=True)
    kept = (chances.sum(1) >= least) | is_topical[rows, numbers]
    return rows[kept], numbers[kept], chances[kept]


def best_answer(asker: Node, slot: Slot, topic: Topic | None, least: float) -> Answer | None:
    """None if it scores less than `least`."""
    if sum(slot.chances) + (slot.topic_chance if topic else 0) < least:
        return None
    if len(slot.answers) == 1 and not topic:
        return Answer(_in_turn_of(asker, slot.answers[0]), slot.chances[0])
    answer = _pooled(asker, slot, topic)
    return answer if answer and answer.score >= least else None


def _pooled(asker: Node, slot: Slot, topic: Topic | None) -> Answer | None:
    """Conjuncts and the mentions of one entity divide its probability between them, so pool it."""
    share = 1 - slot.topic_chance if topic else 1.0
    candidates = [(target, chance * share) for target, chance in zip(slot.answers, slot.chances, strict=True)]
    if topic:
        chance = slot.topic_chance
        # To the network, a person whom the window does not mention looks like people in general.
        if slot.relation == "ガ" and _SOMEONE in slot.answers and can_act(topic.node.mention.text, topic.node.word):
            _, anyone = candidates[at := slot.answers.index(_SOMEONE)]
            chance, candidates[at] = chance + anyone * _TOPICS_SHARE, (_SOMEONE, anyone * (1 - _TOPICS_SHARE))
        candidates.append((topic.node, chance * topic.score))
    firsts: dict[str, Node | str] = {}
    totals: dict[str, float] = {}
    for target, chance in candidates:
        key = _pooling_key(target := _in_turn_of(asker, target))
        firsts.setdefault(key, target)
        totals[key] = totals.get(key, 0.0) + chance
    if not totals:
        return None
    best = max(totals, key=totals.__getitem__)
    return Answer(firsts[best], totals[best])


def _in_turn_of(asker: Node, target: Node | str) -> Node | str:
    """Another turn's 私 stands for whoever speaks now."""
    if isinstance(target, Node) and target.entry.turn.speaker != asker.entry.turn.speaker:
        return person_of(target.mention.text) or target
    return target


def _pooling_key(target: Node | str) -> str:
    if isinstance(target, str):
        return target
    entry, last = target.entry, target.entry.phrases.last_conjunct(target.at)
    return entry.referents[last].name if last in entry.referents else entry.phrases.mention(last).text


def argument_records(
    asker: Node, own: Sequence[int], origin: int, case: str, answer: Answer, active_case: str | None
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
    for node in sorted(conjuncts, key=conjuncts.__getitem__, reverse=True):
        mention = phrases.mention(node, is_quoted=case == "ト")
        text, start, chance = mention.text, mention.start, conjuncts[node]
        (phrase_start, phrase_end), head_end = phrases.phrase(node, mention), phrases.sentence.ends[phrases.heads[node]]
        referent = entry.referents.get(node)
        name = referent.name if referent else entry.turn.name_of(person_of(text))
        offsets = start + shift, phrase_start + shift, phrase_end + shift, head_end + shift
        yield ArgumentRecord(
            case, text, kind, round(score * chance, 3), distance, *offsets, particle, active_case, name
        )


def _place(asker: Node, own: Sequence[int], case: str, conjuncts: dict[int, float]) -> tuple[Kind, str | None]:
    phrases, last = asker.entry.phrases, max(conjuncts)
    particle, marked = phrases.marking(last, is_quoted=case == "ト")
    parent = phrases.parents[last]
    # The corpora hang AからBまで's A on B, and A of Aによって on よって.
    if parent not in own and ((case == "カラ" and particle == "から") or marked == case):
        parent = phrases.parents[parent]
    is_dependent = parent in own and last < asker.at
    is_head = asker.at < last and any(phrases.parents[node] in conjuncts for node in own if node < last)
    particles = [*phrases.particles(last), marked or ""] if is_dependent else []
    kind = kind_in_sentence(case, particles, is_dependent=is_dependent, is_head=is_head)
    return kind, particle if is_dependent or (last < asker.at and particle in ("は", "も")) else None
