"""Read what follows a predicate's content word as a chain of the entries of `endings.tsv`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ...text.words import Word

FEATURES = {
    "suru": "makes a noun a verb",
    "copula": "makes a noun a predicate",
    "causative": "せる",
    "reru": "passive, potential or honorific, as the arguments decide",
    "receiving": "the subject has someone else do it",
    "resultative": "the object stands as the subject",
    "progressive": "ている",
    "polite": "ます",
    "honorific": "only after お or ご",
    "volitional": "only after a verb for what one does by will: 似合うな forbids nothing",
    "verbal": "only after a noun that the network takes for a predicate",
    "tenseless": "the clause goes on, and has no tense of its own",
    "listed": "shares the ending of the last in its list",
    "weak": "may as well be a predicate of its own, and is one if the network says so",
}
CONDITIONS = frozenset({"honorific", "verbal"})
_TE_WA = re.compile(r"(?<!\S)て\S* は\S*")
_LONGEST_CHAIN = 24
_STATES = set(
    "有る 居る 出来る 成る 違う 分かる 困る 見える 聞こえる 過ぎる 似合う 疲れる 迷う 掛かる 思う 要る 落ち着く".split()
)
_CLAUSE_ENDS = set("。 ! ? 」 』 ) … ‥ ~ . ・".split())


class Ending(NamedTuple):
    form: str
    effects: frozenset[str]
    example: str


class Chain(NamedTuple):
    length: int  # in words
    endings: tuple[Ending, ...]

    def count(self, effect: str) -> int:
        return sum(effect in ending.effects for ending in self.endings)


class _Element(NamedTuple):
    names: frozenset[str]
    grammar: tuple[str, ...]

    def fits(self, word: Word) -> bool:
        norm = word.norm.replace("で", "て") if word.tag == "助詞-接続助詞" else word.norm
        is_named = "*" in self.names or not self.names.isdisjoint((word.text, "=" + word.text, word.lemma, norm))
        return is_named and (not self.grammar or _has_any(word, self.grammar))


class _Pattern(NamedTuple):
    ending: Ending
    before: list[list[str]]  # the word before has something of each
    elements: tuple[_Element, ...]
    length: int  # how many of them are part of the predicate


@cache
def table() -> list[Ending]:
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [Ending(form, frozenset(effects.split()), example) for form, effects, example in rows]


def read_chain(words: Sequence[Word], head: int, next_phrase: int, met: frozenset[str] = frozenset()) -> Chain:
    """`next_phrase` is the word at which the network starts another phrase. `met`: which of CONDITIONS hold."""
    end = head + 1
    while end < min(len(words), head + _LONGEST_CHAIN) and _is_in_table(words[end]):
        end += 1
    # One word more, which shows whether the clause ends. The same few tails come again and again.
    after = words[end] if end < len(words) else None
    tail = (*words[head + 1 : end], *([] if after is None else [after if after.is_symbol else _OTHER]))
    own = words[head]
    return _chain(
        _stand_in(own.tag, own.form, own.norm in _STATES or is_potential(own)),
        tail,
        min(next_phrase, end) - head - 1,
        met,
    )


def is_potential(word: Word) -> bool:
    """Sudachi normalises 使える to 使う, and 見れる to 見る."""
    if not word.conjugation.startswith("下一段"):
        return False
    return not word.norm.endswith("る") or (word.lemma.endswith("れる") and not word.norm.endswith("れる"))


_OTHER = Word("", "", "", "", "", "", "", "")


@cache
def _stand_in(tag: str, form: str, is_state: bool) -> Word:
    return Word("", "", "有る" * is_state, "", tag.partition("-")[0], tag, "", form)


@lru_cache(maxsize=20_000)
def _chain(head: Word, tail: tuple[Word, ...], own_words: int, met: frozenset[str]) -> Chain:
    """The longest: 来ないかもしれない is no question, although 来ないか is."""

    @cache
    def longest(at: int, said: Ending | None) -> Chain:
        """`said` is an ending that has just been read here without taking a word."""
        before, best = tail[at - 1] if at else head, Chain(at, ())
        for pattern in _patterns_for(tail[at] if at < len(tail) else _OTHER):
            effects, end = pattern.ending.effects, at + pattern.length
            if (said and not pattern.length) or not effects & CONDITIONS <= met:
                continue
            if "volitional" in effects and before.norm in _STATES:
                continue
            if ("weak" in effects and at <= own_words < end) or not _matches(pattern, before, tail, at):
                continue
            rest = Chain(end, ()) if "tenseless" in effects else longest(end, None if end > at else pattern.ending)
            if rest.length > best.length or not best.endings:
                best = Chain(rest.length, (pattern.ending, *rest.endings))
        return best

    return longest(0, None)


def _matches(pattern: _Pattern, before: Word, tail: Sequence[Word], at: int) -> bool:
    if not all(_has_any(before, wanted) for wanted in pattern.before):
        return False
    for place, element in enumerate(pattern.elements, at):
        if not (place < len(tail) and element.fits(tail[place])) and not _ends_clause(element, tail[place:]):
            return False
    return True


def _ends_clause(element: _Element, rest: Sequence[Word]) -> bool:
    """`$` is met at a stop or before a quoting particle; `$a` needs that word among the final particles, or after."""
    marks = {name[1:] for name in element.names if name.startswith("$")}
    particles = next((at for at, word in enumerate(rest) if word.tag != "助詞-終助詞"), len(rest))
    if "" not in marks:
        return any(word.text in marks for word in rest[: particles + 1])
    return particles == len(rest) or rest[particles].text in _CLAUSE_ENDS or rest[particles].text in ("と", "って")


def _has_any(word: Word, features: Sequence[str]) -> bool:
    return any(
        not word.form and word.pos not in ("助詞", "補助記号")
        if feature == "名"
        else feature in word.tag or feature in word.form
        for feature in features
    )


@lru_cache(maxsize=20_000)
def _is_in_table(word: Word) -> bool:
    return word.pos in ("助詞", "助動詞") or any(element.fits(word) for element in _elements())


@cache
def _elements() -> set[_Element]:
    return {element for pattern in _patterns() for element in pattern.elements}


@lru_cache(maxsize=2000)
def _patterns_for(word: Word) -> list[_Pattern]:
    def may_start(first: _Element) -> bool:
        return first.fits(word) or any(name.startswith("$") for name in first.names)

    return [pattern for pattern in _patterns() if not pattern.elements or may_start(pattern.elements[0])]


@cache
def _patterns() -> list[_Pattern]:
    """Best first: the longest, then those that name their words."""
    patterns = (pattern for ending in table() for pattern in _spelt_out(ending))
    return sorted(patterns, key=lambda p: (bool(p.elements), -len(p.elements), "*" in p.ending.form))


def _spelt_out(ending: Ending) -> Iterator[_Pattern]:
    """A pattern for each choice of the optional words."""
    before, _, form = ending.form.removeprefix("[").rpartition("]")
    choices = ([part.removesuffix("?"), *[""] * part.endswith("?")] for part in form.split())
    spellings = [" ".join(filter(None, choice)).replace("？", "?") for choice in product(*choices)]
    # Sudachi gives ては as one word or as two.
    spellings += [joined for spelling in spellings if (joined := _TE_WA.sub("ては", spelling)) != spelling]
    for parts in map(str.split, spellings):
        split = (part.partition(":") for part in parts if part != ">")
        elements = tuple(
            _Element(frozenset(names.split("|")), tuple(filter(None, grammar.split("|"))))
            for names, _, grammar in split
        )
        length = parts.index(">") if ">" in parts else len(parts)
        yield _Pattern(ending, [wanted.split("|") for wanted in before.split()], elements, length)
