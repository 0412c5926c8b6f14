"""What the rules ask about a phrase."""

import re

from ...text.protected import OPENERS
from ...text.words import Word
from ..parse import Parse
from ..parser import Trait

_COMPOUND_PARTICLE = re.compile(
    "(?:して|ついて|おいて|おける|よって|より|よる|対し|対す|関し|関す|とって|いう|いった|わたって|ともに|共に)"
)
_LONGEST_WORD = 6
_LONGEST_LATIN_WORD = 2


def reading_length(parse: Parse, first: int, last: int) -> int:
    """Of these bunsetsu, in characters, but a long word, a Latin one or a quotation is taken in at a glance."""
    draft, length = parse.draft, 0
    for at in range(parse.bounds[first][0], parse.bounds[last][1]):
        word = draft.words[at]
        if draft.is_enclosed(draft.starts[at]):
            continue
        if word.is_symbol:
            length += _LONGEST_WORD * (word.text in OPENERS and word.text != "(")
        else:
            length += min(len(word.text), _LONGEST_LATIN_WORD if word.text.isascii() else _LONGEST_WORD)
    return length


def particle_of(parse: Parse, at: int) -> str:
    last = parse.last_word(at)
    return last.text if last.pos == "助詞" else ""


def case_of(parse: Parse, at: int) -> str:
    return particle_of(parse, at) if parse.last_word(at).tag == "助詞-格助詞" else ""


def may_be_conjunct(parse: Parse, at: int) -> bool:
    """Or an apposition, or a bare noun on a noun."""
    return parse.traits[at][Trait.FIXED] > 0.3


def has_trait(parse: Parse, at: int, trait: Trait) -> bool:
    return parse.traits[at][trait] > 0.5


def is_predicate(parse: Parse, at: int) -> bool:
    """The verb in について or という is none."""
    if not has_trait(parse, at, Trait.VERBAL):
        return False
    return not (at and particle_of(parse, at - 1) in ("に", "と") and _COMPOUND_PARTICLE.match(parse.text(at)))


def has_verb(parse: Parse, at: int) -> bool:
    return any(word.pos == "動詞" for word in parse.words(at))


def is_adverb(parse: Parse, at: int) -> bool:
    """すぐに, 早く, 自動的に."""
    words = parse.words(at)
    if has_trait(parse, at, Trait.ADNOMINAL) or (words[-1].pos == "助詞" and words[-1].text not in "にと"):
        return False
    last = next((word for word in reversed(words) if word.is_content), words[-1])
    if last.pos == "形容詞":
        return last is words[-1] and last.form.startswith("連用形")
    return last.pos == "副詞" or (
        "形状詞" in last.tag and "助動詞" not in last.tag and words[-1].text == "に" and words[-1].pos == "助動詞"
    )


def is_clause(parse: Parse, at: int) -> bool:
    """A predicate that depends on a predicate, with no case particle."""
    tags = [word.tag for word in parse.words(at)[-2:]]
    is_argument = tags[-1] in ("助詞-格助詞", "助詞-係助詞") and "助詞-接続助詞" not in tags
    is_adverbial = not has_trait(parse, at, Trait.ADNOMINAL) and not is_argument
    return is_predicate(parse, at) and is_adverbial and not is_adverb(parse, at)


def is_time_word(word: Word) -> bool:
    """Or another noun that counts or can be an adverb: 日, 3, 中, 共."""
    return word.tag.endswith(("副詞可能", "助数詞可能", "助数詞", "数詞"))


def ends_openly(parse: Parse, at: int) -> bool:
    """Whether it ends in a bare noun or a prefix, which may be the first half of a name, a date or a compound."""
    last = parse.last_word(at)
    return not parse.comma(at) and (last.is_nominal or last.is_symbol or last.pos == "接頭辞")


def leans_back(parse: Parse, at: int) -> bool:
    """Whether it opens with a word that belongs to the one before."""
    return parse.words(at)[0].pos in ("助詞", "助動詞", "接尾辞")


def cut_chance(parse: Parse, at: int) -> float:
    """That a bunsetsu really starts here."""
    return 1.0 if not at or parse.comma(at - 1) else parse.openings.item(parse.bounds[at][0])
