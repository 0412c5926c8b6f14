"""Decide what the nouns of a sentence refer to: an entity mentioned before, and what each belongs to."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ..results.records import BridgeRecord, CoreferenceRecord
from ..results.relations import BRIDGING, COREFERENCE
from .answers import Answer, Slot, argument_records, best_answer
from .buffer import BufferEntry, Node, Referent, Topic
from .grammar.anaphors import is_anaphor, is_of_kind, kind_named_again
from .grammar.animacy import person_of

# Chosen on dev. A wrong link joins two entities for good, so it must be likelier than an argument need be.
_LEAST_COREFERENCE = 0.4
_LEAST_BRIDGE = 0.35
_SPEAKER, _PROPER_NOUN, _COMMON_NOUN, _CLAUSE, _PRONOUN = range(4, -1, -1)
_HONORIFICS = {"氏", "さん", "様", "さま", "君", "くん", "ちゃん"}
_READING = re.compile("[ぁ-ゖー・ ]{5,}")  # 東方問題(とうほうもんだい)

Slots = Mapping[Node, list[Slot]]


def coreferences(
    nodes: Sequence[Node], window: Sequence[BufferEntry], slots: Slots, topic: Topic | None, min_score: float
) -> Iterator[CoreferenceRecord]:
    """Of one sentence's nodes. Also notes each mention's referent in the sentence's entry."""
    entry, least = nodes[0].entry, max(min_score, _LEAST_COREFERENCE)
    sentence = entry.phrases.sentence
    may_name_again = "同" in sentence.source[sentence.start : sentence.end]
    for node in nodes:
        answer = _answer(node, own_slots, COREFERENCE, topic, least) if (own_slots := slots.get(node)) else None
        target = (may_name_again and _named_again(node, answer, window, topic)) or (answer and answer.target)
        if not isinstance(target, Node):
            continue
        own, earlier = node.mention, target.mention
        distance = target.entry.offset + earlier.start - entry.offset - own.start
        if distance + len(earlier.text) > 0 or (
            target.entry is entry and target.at in entry.phrases.conjuncts(node.at)
        ):
            continue  # a part of its own compound, or A of AとB
        referent, new = target.referent or _referent_of(target), _referent_of(node)
        if new.surname and referent.surname not in (None, new.surname):
            continue  # two people, however alike their roles
        entry.referents[node.at] = target.entry.referents[target.at] = referent
        referent.last_mentioned, referent.surname = entry.number, referent.surname or new.surname
        if new.rank > referent.rank:
            referent.name, referent.rank = new.name, new.rank
        yield CoreferenceRecord(own.start, own.text, distance, earlier.text, referent.name)


def bridges(nodes: Sequence[Node], slots: Slots, topic: Topic | None, min_score: float) -> Iterator[BridgeRecord]:
    least = max(min_score, _LEAST_BRIDGE)
    for node in filter(slots.get, nodes):
        if not (answer := _answer(node, slots[node], BRIDGING, topic, least)):
            continue
        text, start, *_ = node.mention
        argument = next(argument_records(node, (node.at,), start, BRIDGING, answer, None))
        if argument.start is None or not 0 <= argument.start < len(text):  # or it is a part of its own compound
            yield BridgeRecord(start, text, argument)


def _answer(node: Node, slots: list[Slot], relation: str, topic: Topic | None, least: float) -> Answer | None:
    for slot in slots:
        if slot.relation == relation and node.word.is_content:
            return best_answer(node, slot, topic, least)
    return None


def _named_again(node: Node, answer: Answer | None, window: Sequence[BufferEntry], topic: Topic | None) -> Node | None:
    """What 同社 or 同氏 means: the corpora have too few of them. The network's choice, or the last that fits."""
    phrases = node.entry.phrases
    before = phrases.sentence.words[max(0, phrases.heads[node.at] - 1)]
    # Finding every node's mention would be slow, so the words are looked at first.
    if "同" not in before.text + node.word.text or not (kind := kind_named_again(node.mention.text)):
        return None
    earlier = [other for entry in window for other in entry.nodes()] + node.entry.nodes()[: node.at]
    chosen = [answer.target] if answer and isinstance(answer.target, Node) else []
    for other in (*chosen, *reversed(earlier), *([topic.node] if topic else [])):
        particles = other.entry.phrases.particles(other.at)
        if particles and is_of_kind(kind, other.mention.text, other.compound, is_subject=particles[0] in "はがも"):
            return other
    return None


def _referent_of(node: Node) -> Referent:
    """As this mention alone would have it."""
    words = node.compound
    # 田中商事 is named after someone, but is no one.
    is_person = "人名" in words[-1].tag or words[-1].text in _HONORIFICS
    surname = next((word.norm for word in words if word.tag.endswith("人名-姓")), None) if is_person else None
    if speaker := node.entry.turn.name_of(person_of(node.mention.text)):
        return Referent(speaker, (_SPEAKER,), node.entry.number, surname)
    return Referent(node.mention.text, _rank(node, is_person), node.entry.number, surname)


def _rank(node: Node, is_person: bool) -> tuple[int, ...]:
    text, start, *_ = node.mention
    if is_anaphor(text, node.word):
        return (_PRONOUN,)
    if node.word.form or _READING.fullmatch(text):
        return (_CLAUSE,)
    if any("固有名詞" in word.tag for word in node.compound):
        return _PROPER_NOUN, is_person, len(text)  # 浅田氏 rather than 直木賞作家
    if node.entry.number == 0 and start == node.entry.phrases.sentence.starts[0]:
        return _PROPER_NOUN, False, len(text)  # what a text opens with is its subject's name, known to Sudachi or not
    return (_COMMON_NOUN,)
