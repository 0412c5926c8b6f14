"""The particles after a noun: simple ones, compound ones such as によって, and those that coordinate."""

import re
from collections.abc import Callable, Sequence

from ...text.protected import CLOSERS
from ...text.words import Word

_COMPOUND = re.compile(
    """(?:(?P<ニヨッテ>によって|によりまして|により(?!ま)|に依って) | (?P<ニツイテ>について|につきまして)
    | (?P<ニカンシテ>に関しまして|に関して|に関し(?!ま)) | (?P<ニタイシテ>に対しまして|に対して|に対し(?!ま)|にたいして)
    | (?P<ニオイテ>において|におきまして|に於いて) | (?P<ニトッテ>にとって) | (?P<トシテ>としまして|として)
    | (?P<マデニ>までに|迄に))(?:は|も)?""",
    re.VERBOSE,
)
_COORDINATOR = re.compile("、?(?:または|又は|もしくは|若しくは|あるいは|或いは|および|及び|ならびに|並びに|ないしは?)")
_ALTERNATIVE = re.compile("、?(?:または|又は|もしくは|若しくは|あるいは|或いは|ないしは?|か(?!ら|つ))")
_LONGEST = 6  # in words
_COMPOUND_OPENERS = {"に", "と", "まで"}
_ADVERBS_WITH_TOSHITE = {"主", "原則", "依然", "時", "結果"}
_TIME_ADVERBS = {"これ", "それ", "あれ"}  # before から or まで


def particles_after(words: Sequence[Word], head: int, opens_phrase: Callable[[int], bool]) -> list[str]:
    """Past any brackets."""
    particles, depth = [], 0
    for at in range(head + 1, len(words)):
        word = words[at]
        if word.text == "(":
            depth += 1
        elif depth:
            depth -= word.text == ")"
        elif word.pos in ("助詞", "助動詞"):
            particles.append(word.text)
        elif opens_phrase(at):
            break
    return particles


def written_particle(words: Sequence[Word], last: int) -> tuple[str | None, str | None]:
    """The particles after a noun's or a clause's last word, as one string, and the compound case that they mark."""
    at, depth = last + 1, 0
    while at < len(words) and (
        depth or words[at].text == "(" or words[at].text in CLOSERS or words[at].pos == "接尾辞"
    ):
        depth = max(0, depth + (words[at].text == "(") - (words[at].text == ")"))
        at += 1
    if at == len(words) or words[at].pos not in ("助詞", "助動詞"):
        return None, None
    length = _spelt(_COMPOUND, words, at) if words[at].text[0] in "にとま迄" else 0
    if length and not _goes_on_as_verb(words, at + length):
        text = "".join(word.text for word in words[at : at + length])
        return text, (match := _COMPOUND.match(text)) and match.lastgroup
    end, written = at, ""
    while end < len(words) and (words[end].pos == "助詞" or words[end].text in ("に", "で")):
        end, written = end + 1, written + words[end].text
    return written or None, None


def may_mark_compound_case(words: Sequence[Word], head: int) -> bool:
    """A quick look at what follows a noun. 主として and 原則として are adverbs."""
    for word in words[head + 1 : head + 3]:
        if word.text in _COMPOUND_OPENERS:
            return not words[head].is_symbol and words[head].text not in _ADVERBS_WITH_TOSHITE
    return False


def is_time_adverb(text: str, case: str) -> bool:
    """これから and それまで are no arguments."""
    return case in ("カラ", "マデ") and text in _TIME_ADVERBS


def coordinator_length(words: Sequence[Word], at: int) -> int:
    """How many words from here say "and" or "or" and nothing else, as または does."""
    return _spelt(_COORDINATOR, words, at) if at < len(words) and words[at].text[0] in "、ま又も若あ或お及な並" else 0


def offers_alternative(following: str) -> bool:
    """Whether the text after a conjunct says "or"."""
    return bool(_ALTERNATIVE.match(following))


def _spelt(pattern: re.Pattern[str], words: Sequence[Word], at: int) -> int:
    """How many whole words from here spell the pattern."""
    texts = [word.text for word in words[at : at + _LONGEST]]
    if not pattern.match("".join(texts)):
        return 0
    return next((size for size in range(len(texts), 0, -1) if pattern.fullmatch("".join(texts[:size]))), 0)


def _goes_on_as_verb(words: Sequence[Word], at: int) -> bool:
    """目的としている, and 彼についての本, which modifies a noun."""
    return at < len(words) and words[at].norm in ("居る", "おる", "来る", "行く", "の") and words[at - 1].text == "て"
