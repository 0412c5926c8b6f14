"""What a predicate's own words say: its extent, dictionary form, polarity, tense and modality."""

from collections.abc import Sequence
from typing import NamedTuple

from ...results.relations import MODALITIES, Modality, Tense
from ...text.words import Word
from .endings import NO_ENDINGS, Chain, read_chain
from .lemmas import honoured_verb, inflected_stem, nominal_stem

_NOT_FINITE = ("連用形", "未然形", "仮定形", "語幹")
_VERBAL = frozenset({"verbal"})


class Predicate(NamedTuple):
    first: int  # word indices
    last: int
    lemma: str
    norm: str
    negated: bool
    tense: Tense | None
    effects: frozenset[str]  # of its stem and all its endings
    is_bare: bool  # no inflection and no ending

    @property
    def modality(self) -> tuple[Modality, ...]:
        return tuple(filter(self.effects.__contains__, MODALITIES))


def describe(words: Sequence[Word], first: int, head: int, next_phrase: int, *, is_verbal: bool = True) -> Predicate:
    """`words[first:head + 1]` is the compound that ends in the head; the next phrase's head is at `next_phrase`."""
    if not words[head].form and head + 1 < next_phrase and _makes_adjective(words[head + 1]):
        head += 1
    met = _VERBAL if is_verbal else frozenset()
    if words[first].text[0] in "おご御" and _is_honorific(words[first : head + 1]):
        met |= {"honorific"}
    if words[head].form:
        stem = inflected_stem(words, first, head)
        chain = read_chain(words, stem.last, next_phrase, met)
    else:
        chain = _nominal_chain(words, head, next_phrase, met)
        stem = nominal_stem(words, first, head, chain)
    last = stem.last + chain.length
    effects, negated = frozenset(stem.effects), "not" in stem.effects
    for ending in chain.endings:
        effects, negated = effects | ending.effects, negated != ("not" in ending.effects)
    is_bare = not (words[head].form or chain.endings)
    # できた more often says that something came about.
    if stem.norm == "できる" and (negated or effects.isdisjoint(("past", "progressive"))):
        effects |= {"potential"}
    if "prohibition" in effects and not negated:  # 生でなくてはだめ
        effects = effects - {"prohibition"} | {"obligation"}
    if "permission" in effects:  # 読まなくてもよいものとする binds nobody
        effects -= {"obligation"}
    if "request" in effects:
        effects -= {"question", "potential"}
    tense = None if is_bare else _tense(words[last], chain, effects)
    return Predicate(first, last - (words[last].text == "?"), stem.lemma, stem.norm, negated, tense, effects, is_bare)


def _is_honorific(compound: Sequence[Word]) -> bool:
    """お読み and ご利用, but not お金."""
    return bool(compound[-1].form) or honoured_verb("".join(word.text for word in compound)) is not None


def _makes_adjective(word: Word) -> bool:
    """子供っぽい, 問題ない and 春めく are one word."""
    return bool(word.form) and (word.pos == "接尾辞" or word.norm == "無い") and word.norm != "兼ねる"


def _nominal_chain(words: Sequence[Word], head: int, next_phrase: int, met: frozenset[str]) -> Chain:
    """After a noun, most endings are only particles."""
    chain = read_chain(words, head, next_phrase, met)
    if not chain.endings or chain.endings[0].effects.isdisjoint(("suru", "copula")):
        return NO_ENDINGS
    return chain


def _tense(last: Word, chain: Chain, effects: frozenset[str]) -> Tense | None:
    if "past" in effects:
        return "past"
    is_finite = not last.form.startswith(_NOT_FINITE) or bool(chain.endings and "$" in chain.endings[-1].form)
    return "nonpast" if is_finite and "tenseless" not in effects else None
