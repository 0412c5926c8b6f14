"""Vary annotated documents so that more of their arguments are omitted with an antecedent in an earlier sentence.

The corpora's documents are three sentences long, and mostly by a writer about themselves. The results are for
training `ja_pas_context` only: they have no bunsetsu trees.
"""

import random
import re

from ..gold import Annotation, Document, Phrase, Referent

# 買って、 → 買った。 and 調査し、 → 調査した。
_CLAUSE_END = re.compile("(?:(?<=[っしいきえけげせねべめれ見出])て|(?<=ん)で|(?<=[一-鿿]{2}し)|(?<=され))、$")
_SURNAMES = ["佐藤", "鈴木", "高橋", "渡辺", "山本", "小林", "加藤", "吉田", "松本", "井上", "木村", "清水"]
_GIVEN_NAMES = "健太 一郎 次郎 翔太 美咲 花子 陽子 直子 トム マリア".split()
_PEOPLE = _GIVEN_NAMES + "彼 彼女 父 姉 妻 夫 娘 叔父 友人 少年 少女 店長 部長 先輩 女性 学生 甲 乙".split()
_PARTIES = (
    re.compile("(?:当社|弊社|当店|当サイト|当院|当方|私ども|私たち|私達|我々)(?=[はがのにへでも])"),
    re.compile("(?:お客様|お客さま|ユーザー?|会員|利用者|あなた|皆様)(?=[はがのにへをも]|から)"),
)


def vary(document: Document, rate: float, rng: random.Random) -> Document:
    """Each variation is tried with probability `rate`."""
    # The last leaves the phrases out of text order, on which the others rely.
    for variation in (name_the_parties, drop_repeated_argument, split_at_clause, name_the_author):
        if rng.random() < rate:
            document = variation(*document, rng)
    return document


def name_the_parties(text: str, annotation: Annotation, rng: random.Random) -> Document:
    """当社はお客様に通知します。 → 甲は乙に通知します。, as a contract would have it."""
    phrases = annotation.phrases
    for party, name in zip(_PARTIES, rng.sample("甲乙", 2), strict=True):
        for number in range(len(phrases)):
            if found := party.match(text, phrases[number].start, phrases[number].end):
                text, phrases = _spliced(text, phrases, *found.span(), name)
    return text, annotation._replace(phrases=phrases, trees=[])


def split_at_clause(text: str, annotation: Annotation, rng: random.Random) -> Document:
    """彼は本を買って、読んだ。 → 彼は本を買った。読んだ。"""
    phrases, slots = annotation.phrases, annotation.slots
    found = [
        (number, ending)
        for number, phrase in enumerate(phrases)
        if phrase.is_verbal
        and phrase.parent > number
        and phrases[phrase.parent].parent < 0
        and text[phrase.start - 1] not in "にと"  # について and として are particles
        and (ending := _CLAUSE_END.search(text, phrase.start, phrase.end))
    ]
    if not found:
        return text, annotation
    clause, ending = rng.choice(found)
    if any(isinstance(r, int) and r > clause for slot in slots if slot.predicate <= clause for r in slot.gold):
        return text, annotation  # the first half would lose an argument
    text, phrases = _spliced(text, phrases, *ending.span(), "だ。" if ending[0] == "で、" else "た。")
    for number, phrase in enumerate(phrases[: clause + 1]):
        if phrase.parent > clause:
            phrases[number] = phrase._replace(parent=-1 if number == clause else clause)
    return text, annotation._replace(phrases=phrases, slots=slots, trees=[])


def drop_repeated_argument(text: str, annotation: Annotation, rng: random.Random) -> Document:
    """彼は本を買った。彼は寝た。 → 彼は本を買った。寝た。"""
    phrases, slots = annotation.phrases, annotation.slots
    found = []
    for slot in slots:
        for own in slot.gold if len(slot.gold) == 1 and slot.case in ("ガ", "ヲ") else ():
            if isinstance(own, str) or phrases[own].parent != slot.predicate:
                continue
            noun = text[phrases[own].start : phrases[own].end].rstrip("はがを、")
            mentions = (r for r in slot.accepted if isinstance(r, int) and text.startswith(noun, phrases[r].start))
            earlier = [mention for mention in mentions if phrases[mention].sentence < phrases[own].sentence]
            first = own
            while first and first - 1 < phrases[first - 1].parent <= own:
                first -= 1
            if earlier and phrases[own].particles in (("は",), ("が",), ("を",)) and own - first < 3:
                found.append((first, own, max(earlier)))
    if not found:
        return text, annotation
    first, last, antecedent = rng.choice(found)

    def without(referents: tuple[Referent, ...]) -> tuple[Referent, ...]:
        return tuple(antecedent if r == last else r for r in referents if r not in range(first, last))

    start, end = phrases[first].start, phrases[last].end
    slots = [slot._replace(gold=without(slot.gold), accepted=without(slot.accepted)) for slot in slots]
    # The model skips spaces, so no offset changes.
    return text[:start] + " " * (end - start) + text[end:], annotation._replace(phrases=phrases, slots=slots, trees=[])


def name_the_author(text: str, annotation: Annotation, rng: random.Random) -> Document:
    """本を買った。寝た。 → 花子は本を買った。寝た。, with 花子 for the author from there on."""
    phrases, slots = annotation.phrases, annotation.slots
    authors = [slot for slot in slots if "著者" in slot.accepted]
    if not authors or any("読者" in slot.gold for slot in slots):
        return text, annotation
    if any(isinstance(referent, int) for slot in authors for referent in slot.accepted):
        return text, annotation  # the author is mentioned already
    sentence = phrases[authors[0].predicate].sentence
    roots = [s.predicate for s in authors if s.case == "ガ" and phrases[s.predicate].parent < 0]
    if not roots or phrases[roots[0]].sentence != sentence:
        return text, annotation
    name = rng.choice(_PEOPLE) if rng.random() < 0.7 else rng.choice(_SURNAMES) + rng.choice(("", "さん", "氏"))
    particle = "は" if rng.random() < 0.8 else "が"
    topic = name + particle + "、" * (rng.random() < 0.3)
    start = next(phrase.start for phrase in phrases if phrase.sentence == sentence)
    text, phrases = _spliced(text, phrases, start, start, topic)
    phrases.append(Phrase(start, start + len(topic), sentence, -1, roots[0], False, False, (particle,)))

    def named(referents: tuple[Referent, ...]) -> tuple[Referent, ...]:
        return tuple(len(phrases) - 1 if referent == "著者" else referent for referent in referents)

    slots = [slot._replace(gold=named(slot.gold), accepted=named(slot.accepted)) for slot in slots]
    return text, annotation._replace(phrases=phrases, slots=slots, trees=[])


def _spliced(text: str, phrases: list[Phrase], start: int, end: int, new: str) -> tuple[str, list[Phrase]]:
    growth = len(new) - (end - start)
    moved = [
        p._replace(start=p.start + growth * (p.start >= end), end=p.end + growth * (p.end > start)) for p in phrases
    ]
    return text[:start] + new + text[end:], moved
