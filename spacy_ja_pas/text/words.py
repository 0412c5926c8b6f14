"""Words, from SudachiPy's longest units: ja_ginza's tokens are the same, and `blank("ja")` only splits them further."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sudachipy import Dictionary, Morpheme, SplitMode

_MOST_CACHED_WORDS = 50_000
_FUNCTIONAL = {"助詞", "助動詞", "補助記号", "接頭辞", "空白"}


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """A dictionary entry in one spelling. All its occurrences share the object."""

    text: str
    lemma: str
    norm: str
    last_part: str  # 者 for 利用者: what kind of thing a compound is
    pos: str  # 名詞
    tag: str  # 名詞-普通名詞-サ変可能
    conjugation: str  # 五段-カ行
    form: str  # 連用形-イ音便

    @property
    def is_content(self) -> bool:
        return self.pos not in _FUNCTIONAL

    @property
    def is_nominal(self) -> bool:
        """Whether it can be part of a compound noun."""
        if self.pos == "接尾辞":
            return not self.form
        return self.pos in ("名詞", "代名詞", "記号", "形状詞") and self.tag != "形状詞-助動詞語幹"

    @property
    def is_symbol(self) -> bool:
        return self.pos == "補助記号"


_words: dict[tuple[str, int], Word] = {}
_thread = threading.local()


def split_words(text: str) -> tuple[list[Word], list[int]]:
    """The words of a normalised sentence, without its spaces, and where each starts."""
    if not hasattr(_thread, "tokenizer"):  # a tokenizer cannot be shared between threads
        _thread.tokenizer = _dictionary().create(SplitMode.C)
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
                word = _words[key] = _describe(morpheme)
            words.append(word)
            starts.append(at)
        at += len(surface)
    return words, starts


def head_word(words: Sequence[Word]) -> int:
    """A phrase's first content word or, if that opens a compound noun, the compound's last word."""
    at = next((i for i, word in enumerate(words) if word.is_content), 0)
    while words[at].is_nominal and at + 1 < len(words) and words[at + 1].is_nominal:
        at += 1
    return at


@cache
def _dictionary() -> Dictionary:
    return Dictionary(dict="core")


def _describe(morpheme: Morpheme) -> Word:
    *levels, conjugation, form = ("" if level == "*" else level for level in morpheme.part_of_speech())
    parts = morpheme.split(SplitMode.A)
    return Word(
        text=morpheme.surface(),
        lemma=morpheme.dictionary_form(),
        norm=morpheme.normalized_form(),
        last_part=(parts[-1] if len(parts) else morpheme).normalized_form(),
        pos=levels[0],
        tag="-".join(filter(None, levels)),
        conjugation=conjugation,
        form=form,
    )
