"""Gather a sentence's predicates with their arguments, and settle what the grammar knows better than the network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..results.relations import COMPOUND_CASES
from .answers import Answer, Slot, best_answer
from .base import Tag
from .buffer import BufferEntry, Node, Topic
from .grammar.animacy import AUTHOR, READER, person_of
from .grammar.homographs import HOMOGRAPHS, may_end_in_quoting, with_settled_lemma
from .grammar.particles import coordinator_length, is_time_adverb, may_mark_compound_case
from .grammar.predicates import Predicate
from .grammar.voice import Filler

_SUBJECTS = ("ガ", "ガ２")
_MARKED_RELIABILITY = 0.8
_LEAST_LEFT = 0.3  # or what was hardly an answer would become a sure one
_MOST_NODES_IN_PREDICATE = 8


@dataclass(slots=True)
class Clause:
    node: Node
    own: range  # its node, and those inside its ending
    predicate: Predicate
    answers: dict[str, Answer]  # by case
    is_main: bool

    @property
    def fillers(self) -> dict[str, Filler]:
        """Its answers, as the grammar reads them."""
        return {
            case: Filler(target, None) if isinstance(target, str) else Filler(target.mention.text, target.word)
            for case, (target, _) in self.answers.items()
        }


def clauses_of(
    nodes: Sequence[Node], slots: Mapping[Node, list[Slot]], topic: Topic | None, min_score: float
) -> list[Clause]:
    """Of one sentence's nodes."""
    entry = nodes[0].entry
    phrases, words = entry.phrases, entry.phrases.sentence.words
    root = next((at for at in reversed(range(len(nodes))) if phrases.parents[at] == at), len(nodes) - 1)
    clauses: list[Clause] = []
    own = range(0)
    for node, word, head in zip(nodes, phrases.head_words, phrases.heads, strict=True):
        if node.at in own:
            if node in slots:
                _take_over(clauses[-1], _answers(node, slots[node], topic, min_score))
        elif (node in slots or ("サ変" in word.tag and coordinator_length(words, head + 1))) and not word.is_symbol:
            own = phrases.ending_nodes(node.at)[:_MOST_NODES_IN_PREDICATE]
            own_slots = slots.get(node, [])
            if len(own) > 1:
                own_slots = [_without(slot, nodes[own.start : own.stop]) for slot in own_slots]
            answers = _answers(node, own_slots, topic, min_score)
            clauses.append(Clause(node, own, phrases.predicate(node.at), answers, root in own))
    for clause, following in zip(clauses[-2::-1], clauses[::-1], strict=False):
        if not clause.predicate.tense:
            parent = phrases.parents[clause.own[-1]]
            _share_ending(clause, following if clause.predicate.is_bare else _clause_with(parent, clauses))
    _add_marked_cases(entry, clauses, min_score)
    for clause in clauses:
        _settle_person(clause)
        if clause.node.word.text in HOMOGRAPHS:
            clause.predicate = with_settled_lemma(clause.predicate, clause.fillers)
        if may_end_in_quoting(words, clause.predicate) and _is_quoted(clause, clauses):
            clause.predicate = phrases.cut_predicate(clause.node.at)
    return clauses


def topic_of(clauses: list[Clause], far_topic: Topic | None) -> Topic | None:
    """The subject that the sentence last leaves out, of those that an earlier sentence mentions."""
    for clause in reversed(clauses):
        for target, score in (clause.answers[case] for case in _SUBJECTS if case in clause.answers):
            if isinstance(target, Node) and target.entry is not clause.node.entry and not clause.predicate.is_bare:
                # Each link of a chain may be the wrong one, but their errors are far from independent.
                return Topic(
                    target, (score * far_topic.score) ** 0.5 if far_topic and target == far_topic.node else score
                )
    return None


def _answers(node: Node, slots: list[Slot], topic: Topic | None, min_score: float) -> dict[str, Answer]:
    certainty = node.entry.phrases.chance(node.at, Tag.PREDICATE)
    chosen: dict[str, tuple[str, Answer]] = {}
    for slot in slots:
        answer = best_answer(node, slot, topic, min_score)
        if answer is None or (score := answer.score * certainty) < min_score:
            continue
        # One referent fills one case, but people in general can be on both sides of a predicate.
        key = slot.relation
        if isinstance(target := answer.target, Node):
            key = target.entry.phrases.mention(target.entry.phrases.last_conjunct(target.at)).text
        if (key not in chosen or chosen[key][1].score < score) and not is_time_adverb(key, slot.relation):
            chosen[key] = slot.relation, Answer(target, score)
    return dict(chosen.values())


def _without(slot: Slot, ending: Sequence[Node]) -> Slot:
    """The もの of 負わないものとする is no argument, so its chance goes to the other answers."""
    kept = [at for at, answer in enumerate(slot.answers) if answer not in ending]
    left = 1 - sum(slot.chances) + sum(slot.chances[at] for at in kept)
    scale = 1 / max(left, _LEAST_LEFT)
    return slot._replace(answers=[slot.answers[at] for at in kept], chances=[slot.chances[at] * scale for at in kept])


def _take_over(clause: Clause, answers: dict[str, Answer]) -> None:
    """What the network gives to the できる of 読むことができる belongs to 読む."""
    taken = {answer.target for answer in clause.answers.values()}
    for case, answer in answers.items():
        target = answer.target
        is_outside = isinstance(target, Node) and target.entry is clause.node.entry and target.at < clause.node.at
        if (is_outside or case == "ガ２") and target not in taken:
            clause.answers.setdefault("ガ" if case == "ガ２" else case, answer)


def _clause_with(node: int, clauses: list[Clause]) -> Clause | None:
    for clause in clauses:
        if node in clause.own:
            return clause
    return None


def _share_ending(clause: Clause, following: Clause | None) -> None:
    """開示または漏洩してはならない forbids both, and so do 開示し、又は… and 開示したり…."""
    own, words = clause.predicate, clause.node.entry.phrases.sentence.words
    if following is None or following is clause or following.predicate.is_bare:
        return
    shared, length = following.predicate, coordinator_length(words, own.last + 1)
    if own.is_bare:
        length = length or (words[own.last + 1].text in ("・", "、"))
        is_next = length and own.last + length + 1 == shared.first
        if not (is_next and "サ変" in clause.node.word.tag and "suru" in shared.effects):
            return
        own = own._replace(lemma=own.lemma + "する", norm=own.norm + "する", is_bare=False)
        clause.answers = {case: a for case, a in following.answers.items() if a.target != clause.node} | clause.answers
        effects = shared.effects
    elif length or ("listed" in own.effects and "listed" in shared.effects):
        effects = shared.effects - {"reru", "causative", "receiving"}
    else:
        return
    clause.predicate = own._replace(
        negated=own.negated or shared.negated, tense=shared.tense, effects=own.effects | effects
    )
    clause.is_main = following.is_main


def _add_marked_cases(entry: BufferEntry, clauses: list[Clause], min_score: float) -> None:
    """A compound particle says its case outright, and the corpora have too few of some for the network to learn."""
    phrases, words = entry.phrases, entry.phrases.sentence.words
    for at, head in enumerate(phrases.heads[:-1]):
        if not may_mark_compound_case(words, head):
            continue
        node, (particle, case) = Node(entry, at), phrases.marking(at)
        if particle is None or case not in COMPOUND_CASES:
            continue
        link = at
        if case != "マデニ" and phrases.parents[at] == at + 1 and phrases.head_words[at + 1].text in particle:
            link = at + 1  # the particle's own verb is a phrase
        clause, score = _clause_with(phrases.parents[link], clauses), phrases.head_chances[link] * _MARKED_RELIABILITY
        if clause is None or clause.predicate.is_bare or case in clause.answers or score < min_score:
            continue
        others = [other for other, answer in clause.answers.items() if answer.target == node]
        if case == "マデニ" or not others:
            clause.answers = {other: a for other, a in clause.answers.items() if other not in others}
            clause.answers[case] = Answer(node, score)


def _expected_subject(clause: Clause) -> str | None:
    """The listener for a request; the speaker for たい, and for what one says in a turn that one will do."""
    effects = clause.predicate.effects
    if "request" in effects and clause.predicate.norm != "願う":
        return AUTHOR if "receiving" in effects else None if "causative" in effects else READER
    if not clause.is_main or not effects.isdisjoint(("question", "conjecture", "hearsay", "tenseless", "past")):
        return None
    is_promise = clause.node.entry.turn.is_named and "polite" in effects and not clause.predicate.modality
    is_misheard = (
        is_promise
        and effects.isdisjoint(("reru", "honorific", "progressive"))
        and clause.answers["ガ"].target == READER
    )
    return AUTHOR if "wish" in effects or is_misheard else None


def _settle_person(clause: Clause) -> None:
    """Only where the subject is left out."""
    if not (answer := clause.answers.get("ガ")) or not (person := _expected_subject(clause)):
        return
    target = answer.target
    if isinstance(target, str) or (
        person_of(target.mention.text) not in (None, person)
        and target.entry.phrases.marking(target.at)[0] not in ("が", "は")
    ):
        clause.answers["ガ"] = Answer(person, answer.score)


def _is_quoted(clause: Clause, clauses: list[Clause]) -> bool:
    quoted = (other.answers["ト"].target for other in clauses if "ト" in other.answers)
    return any(target == Node(clause.node.entry, at) for target in quoted for at in clause.own)
