"""Read what follows a predicate's content word as a chain of the entries of `endings.tsv`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
    "stative": "only after a verb of state: 読むといい is advice",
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


NO_ENDINGS = Chain(0, ())


@dataclass(frozen=True, slots=True, eq=False)
class _Element:
    """What a pattern asks of one word."""

    names: frozenset[str]
    grammar: frozenset[str]
    closers: frozenset[str]  # what follows each `$` among its names


class _Pattern(NamedTuple):
    ending: Ending
    before: list[frozenset[str]]  # the word before has something of each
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
    limit = min(len(words), head + _LONGEST_CHAIN)
    while end < limit and (words[end].pos in ("助詞", "助動詞") or _elements_fitting(words[end])):
        end += 1
    tail = tuple(words[head + 1 : end])
    if end < len(words):  # one word more shows whether the clause ends
        tail += (words[end] if words[end].is_symbol else _OTHER,)
    own = words[head]
    stand_in = _stand_in(own.tag, own.form, own.norm in _STATES or is_potential(own))
    return _chain(stand_in, tail, min(next_phrase, end) - head - 1, met, True)


def is_potential(word: Word) -> bool:
    """Sudachi normalises 使える to 使う, and 見れる to 見る."""
    if not word.conjugation.startswith("下一段"):
        return False
    return not word.norm.endswith("る") or (word.lemma.endswith("れる") and not word.norm.endswith("れる"))


_OTHER = Word("", "", "", "", "", "", "", "")


@cache
def _stand_in(tag: str, form: str, is_state: bool) -> Word:
    """All that the table asks of a head. With these for the content words, the same few chains come again and again."""
    return Word("", "", "有る" * is_state, "", tag.partition("-")[0], tag, "", form)


@lru_cache(maxsize=8192)
def _chain(before: Word, tail: tuple[Word, ...], own_words: int, met: frozenset[str], may_be_wordless: bool) -> Chain:
    """The longest: 来ないかもしれない is no question, although 来ないか is. No two endings in a row take no word."""
    best = NO_ENDINGS
    for pattern in _patterns_between(before, tail[0] if tail else _OTHER):
        effects, length = pattern.ending.effects, pattern.length
        if not (length or may_be_wordless) or not _matches(pattern, tail) or not effects & CONDITIONS <= met:
            continue
        if "weak" in effects and 0 <= own_words < length:
            continue
        rest = NO_ENDINGS
        if "tenseless" not in effects:
            rest = _chain(tail[length - 1] if length else before, tail[length:], own_words - length, met, length > 0)
        if length + rest.length > best.length or not best.endings:
            best = Chain(length + rest.length, (pattern.ending, *rest.endings))
    return best


def _matches(pattern: _Pattern, tail: Sequence[Word]) -> bool:
    for at, element in enumerate(pattern.elements):
        fits = at < len(tail) and element in _elements_fitting(tail[at])
        if not fits and not (element.closers and _ends_clause(element.closers, tail[at:])):
            return False
    return True


def _ends_clause(closers: frozenset[str], rest: Sequence[Word]) -> bool:
    """`$` is met at a stop or before a quoting particle; `$a` needs that word among the final particles, or after."""
    for word in rest:
        if "" not in closers and word.text in closers:
            return True
        if word.tag != "助詞-終助詞":
            return "" in closers and (word.text in _CLAUSE_ENDS or word.text in ("と", "って"))
    return "" in closers


@lru_cache(maxsize=8192)
def _patterns_between(before: Word, word: Word) -> list[_Pattern]:
    """Those that may follow the one and start at the other, best first."""
    grammar = _grammar_of(before.tag, before.form)
    return [
        pattern
        for pattern in _patterns_from(_elements_fitting(word))
        if not any(map(grammar.isdisjoint, pattern.before))
        and ("volitional" if before.norm in _STATES else "stative") not in pattern.ending.effects
    ]


@cache
def _patterns_from(first: frozenset[_Element]) -> list[_Pattern]:
    return [p for p in _patterns() if not p.elements or p.elements[0] in first or p.elements[0].closers]


@lru_cache(maxsize=4096)
def _elements_fitting(word: Word) -> frozenset[_Element]:
    norm = word.norm.replace("で", "て") if word.tag == "助詞-接続助詞" else word.norm
    by_name, grammar = _elements_by_name(), _grammar_of(word.tag, word.form)
    return frozenset(
        element
        for name in ("*", word.text, "=" + word.text, word.lemma, norm)
        for element in by_name.get(name, ())
        if not element.grammar or not grammar.isdisjoint(element.grammar)
    )


@cache
def _grammar_of(tag: str, form: str) -> frozenset[str]:
    """Of all that the table asks of a tag or a conjugation, what these have."""
    is_noun = not form and not tag.startswith(("助詞", "補助記号"))
    return frozenset(name for name in _grammar_asked() if (is_noun if name == "名" else name in tag or name in form))


@cache
def _grammar_asked() -> set[str]:
    groups = (group for p in _patterns() for group in (*p.before, *(element.grammar for element in p.elements)))
    return {name for group in groups for name in group}


@cache
def _elements_by_name() -> dict[str, set[_Element]]:
    found: dict[str, set[_Element]] = {}
    for element in {element for pattern in _patterns() for element in pattern.elements}:
        for name in element.names:
            found.setdefault(name, set()).add(element)
    return found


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
        elements = tuple(_element(part) for part in parts if part != ">")
        length = parts.index(">") if ">" in parts else len(parts)
        yield _Pattern(ending, [frozenset(wanted.split("|")) for wanted in before.split()], elements, length)


@cache
def _element(written: str) -> _Element:
    spellings, _, grammar = written.partition(":")
    names = frozenset(spellings.split("|"))
    closers = frozenset(name[1:] for name in names if name.startswith("$"))
    return _Element(names, frozenset(grammar.split("|")) - {""}, closers)
