"""Words, from SudachiPy's longest units: ja_ginza's tokens are the same, and `blank("ja")` only splits them further."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from sudachipy import Dictionary, Morpheme, SplitMode

_MOST_CACHED_WORDS = 20_000
_FIELDS = {"pos", "dictionary_form", "normalized_form", "split_a"}  # Sudachi is quicker for reading no others
_FUNCTIONAL = {"助詞", "助動詞", "補助記号", "接頭辞", "空白"}
_RARE_KANJI = re.compile("[\U00020000-\U0003134f]+")  # Sudachi takes the 𠮷 of 𠮷田 for a symbol
_COMMON_NOUN = "名詞", "名詞-普通名詞-一般", "", ""


@dataclass(slots=True, eq=False)
class Word:
    """A dictionary entry in one spelling. All its occurrences share the object, so it is never changed."""

    text: str
    lemma: str
    norm: str
    last_part: str  # 者 for 利用者: what kind of thing a compound is
    pos: str  # 名詞
    tag: str  # 名詞-普通名詞-サ変可能
    conjugation: str  # 五段-カ行
    form: str  # 連用形-イ音便
    is_content: bool = field(init=False)
    is_nominal: bool = field(init=False)  # whether it can be part of a compound noun
    is_symbol: bool = field(init=False)

    def __post_init__(self) -> None:
        is_noun = self.pos in ("名詞", "代名詞", "記号", "形状詞") and self.tag != "形状詞-助動詞語幹"
        self.is_content = self.pos not in _FUNCTIONAL
        self.is_nominal = is_noun or (self.pos == "接尾辞" and not self.form)
        self.is_symbol = self.pos == "補助記号"


_words: dict[tuple[str, int], Word] = {}
_thread = threading.local()


def split_words(text: str) -> tuple[list[Word], list[int]]:
    """The words of a normalised sentence, without its spaces, and where each starts."""
    if not hasattr(_thread, "tokenizer"):  # a tokenizer cannot be shared between threads
        _thread.tokenizer = dictionary().create(SplitMode.C, _FIELDS)
    if len(_words) > _MOST_CACHED_WORDS:
        _words.clear()
    words, starts = [], []
    at = 0
    for morpheme in _thread.tokenizer.tokenize(text):
        surface = morpheme.surface()
        if surface.strip():
            key = surface, morpheme.word_id()
            word = _words.get(key)
            if word is None:
                word = _words[key] = _describe(morpheme, surface)
            words.append(word)
            starts.append(at)
        at += len(surface)
    return words, starts


def head_word(words: Sequence[Word]) -> int:
    """A phrase's first content word or, if that opens a compound noun, the compound's last word."""
    at = 0 if words[0].is_content else next((i for i, word in enumerate(words) if word.is_content), 0)
    while words[at].is_nominal and at + 1 < len(words) and words[at + 1].is_nominal:
        at += 1
    return at


@cache
def dictionary() -> Dictionary:
    """One for the process: each maps its 200 MB anew."""
    return Dictionary(dict="core")


def _describe(morpheme: Morpheme, text: str) -> Word:
    parts, norm = morpheme.split(SplitMode.A), morpheme.normalized_form()
    forms = morpheme.dictionary_form(), norm, parts[-1].normalized_form() if len(parts) else norm
    lemma, norm, last_part = [text if form == text else form for form in forms]  # one string takes less memory
    grammar = _COMMON_NOUN if _RARE_KANJI.fullmatch(text) else _grammar(morpheme.part_of_speech())
    return Word(text, lemma, norm, last_part, *grammar)


@cache
def _grammar(part_of_speech: tuple[str, ...]) -> tuple[str, str, str, str]:
    """A Word's `pos`, `tag`, `conjugation` and `form`."""
    *levels, conjugation, form = ("" if level == "*" else level for level in part_of_speech)
    return levels[0], "-".join(filter(None, levels)), conjugation, form
