"""Decide what the nouns of a sentence refer to: an entity mentioned before, and what each belongs to."""

import re
from collections.abc import Iterator, Mapping

from ..results.records import BridgeRecord, CoreferenceRecord
from ..results.relations import BRIDGING, COREFERENCE
from .answers import Answer, Slot, argument_records, best_answer
from .buffer import BufferEntry, Node, Referent, Topic
from .grammar.animacy import person_of

# Chosen on dev. A wrong link joins two entities for good, so it must be likelier than an argument need be.
LEAST_COREFERENCE = 0.4
_LEAST_BRIDGE = 0.35
_ANAPHOR = re.compile("(?:同|当|本|弊|両|この|その).{1,2}$|[こそあ](?:れ|こ|ちら)|彼|自[分身ら]|もの$|こと$")
_SPEAKER, _PROPER_NOUN, _COMMON_NOUN, _CLAUSE, _PRONOUN = range(4, -1, -1)

Slots = Mapping[Node, list[Slot]]


def coreferences(
    entry: BufferEntry, slots: Slots, topic: Topic | None, min_score: float
) -> Iterator[CoreferenceRecord]:
    """Also notes each mention's referent in its sentence's entry."""
    for node, (target, _) in _answers(entry, slots, COREFERENCE, topic, max(min_score, LEAST_COREFERENCE)):
        if isinstance(target, str):
            continue
        own, earlier = node.mention, target.mention
        distance = target.entry.offset + earlier.start - entry.offset - own.start
        if distance + len(earlier.text) > 0:
            continue  # a part of its own compound
        referent = entry.referents[node.at] = target.referent or _referent_of(target)
        target.entry.referents[target.at], referent.last_mentioned = referent, entry.number
        if (new := _referent_of(node)).rank > referent.rank:
            referent.name, referent.rank = new.name, new.rank
        yield CoreferenceRecord(own.start, own.text, distance, earlier.text, referent.name)


def bridges(entry: BufferEntry, slots: Slots, topic: Topic | None, min_score: float) -> Iterator[BridgeRecord]:
    for node, answer in _answers(entry, slots, BRIDGING, topic, max(min_score, _LEAST_BRIDGE)):
        text, start, *_ = node.mention
        argument = next(argument_records(node, (node.at,), start, BRIDGING, answer, None))
        if argument.start is None or not 0 <= argument.start < len(text):  # or it is a part of its own compound
            yield BridgeRecord(start, text, argument)


def _answers(
    entry: BufferEntry, slots: Slots, relation: str, topic: Topic | None, least: float
) -> Iterator[tuple[Node, Answer]]:
    for node in (Node(entry, at) for at in range(len(entry.phrases.heads))):
        for slot in slots.get(node, ()):
            answer = best_answer(node, slot, topic) if slot.relation == relation and node.word.is_content else None
            if answer and answer.score >= least:
                yield node, answer


def _referent_of(node: Node) -> Referent:
    """As this mention alone would have it."""
    mention, sentence = node.mention, node.entry.phrases.sentence
    text, head = mention.text, node.entry.phrases.heads[node.at]
    compound = [
        word for word, start in zip(sentence.words[: head + 1], sentence.starts, strict=False) if start >= mention.start
    ]
    if speaker := node.entry.turn.name_of(person_of(text)):
        text, rank = speaker, (_SPEAKER, 0)
    elif any("固有名詞" in word.tag for word in compound):
        rank = _PROPER_NOUN, len(text)
    elif node.word.pos == "代名詞" or _ANAPHOR.match(text):
        rank = _PRONOUN, 0
    else:
        rank = _CLAUSE if node.word.form else _COMMON_NOUN, 0
    if node.entry.number == 0 and mention.start == sentence.starts[0] and rank[0] == _COMMON_NOUN:
        rank = _PROPER_NOUN, len(text)  # what a text opens with is its subject's name, known to Sudachi or not
    return Referent(text, rank, node.entry.number)
