"""A predicate's dictionary form and the form to count it by, where Sudachi's are not the words that people use."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...text.words import Word, split_words
from .endings import Chain, is_potential

# Words that Sudachi cuts into a stem and something that looks like an ending.
_WHOLE = {
    tuple(entry.split("+")): entry.replace("+", "")
    for entry in """知ら+せる 済ま+せる 合わ+せる 寝か+せる 聞か+せる 言い聞か+せる 膨らま+せる
    やっ+て+来る やっ+て+くる 連れ+て+行く 連れ+て+いく 連れ+て+来る 連れ+て+くる 持っ+て+行く 持っ+て+来る
    持っ+て+くる つまら+ない くだら+ない たまら+ない いけ+ない 物足り+ない 絶え+ず 思わ+ず 相変わら+ず""".split()
}
# Transitive verbs of their own, not short causatives: 動かせる is a potential, and 動かされる a plain passive.
_TRANSITIVE = set(
    """動かす 飛ばす 乾かす 沸かす 驚かす 減らす 鳴らす 照らす 散らす 漏らす 揺らす 悩ます 励ます 済ます
    生かす 活かす 満たす 果たす 明かす 交わす 溶かす 剥がす 逃がす 転がす 惑わす 脅かす 荒らす 凝らす
    濡らす 遣わす 表わす 現わす 尽かす 浮かす""".split()
)
_IRREGULAR = {
    "ご覧": "見る",
    "御覧": "見る",
    "ご存じ": "知る",
    "ご存知": "知る",
    "おいで": "来る",
    "知らす": "知らせる",
    "ござる": "ある",
}
_IN_KANA = {
    "為る": "する",
    "有る": "ある",
    "居る": "いる",
    "成る": "なる",
    "出来る": "できる",
    "遣る": "やる",
    "来たる": "来る",
}
_WHOLE_STEMS = {parts[0] for parts in _WHOLE}
_NEEDLESS_SPACE = re.compile(r"(?<![A-Za-z]) | (?![A-Za-z])")
_PLAIN_ENDINGS = dict(zip("かがさたなばまらわ", "くぐすつぬぶむるう", strict=True))


class Stem(NamedTuple):
    last: int  # its last word, after which the endings begin
    lemma: str
    norm: str
    effects: tuple[str, ...] = ()  # what the word itself contributes, as an ending would


def inflected_stem(words: Sequence[Word], first: int, head: int) -> Stem:
    """For a head that conjugates. `words[first:head]` are its prefixes or the stem that it is a suffix to."""
    word, following = words[head], words[head + 1 : head + 3]
    for size in range(len(following), 0, -1) if word.text in _WHOLE_STEMS else ():
        key = (word.text, *(between.text for between in following[: size - 1]), following[size - 1].lemma)
        if lemma := _WHOLE.get(key):
            return Stem(head + size, lemma, lemma.replace("てくる", "て来る").replace("ていく", "て行く"))
    prefix = "".join(before.text for before in words[first:head] if before.norm != "御") if first < head else ""
    lemma, norm, suffix = word.lemma, word.norm, following[0].norm if following else ""
    if suffix == "せる" and word.text + "す" in _TRANSITIVE:
        return Stem(head + 1, word.text + "せる", word.text + "す", ("potential",))
    if norm == "無い" and not prefix:
        return Stem(head, "ある", "ある", ("not",))
    if suffix == "れる" and lemma not in _IRREGULAR and (plain := _caused_verb(word)):
        return Stem(head, plain.lemma, plain.norm, ("causative",))
    if lemma.endswith("ずる"):
        lemma = lemma[:-2] + "じる"
    elif lemma.endswith("す") and norm.endswith("する"):
        lemma += "る"
    effects = ("potential",) * is_potential(word) + ("request",) * (norm == "願う" and first < head)
    norm = _IRREGULAR.get(lemma) or _IN_KANA.get(norm) or (norm[:-2] + "じる" if norm.endswith("ずる") else norm)
    return Stem(head, prefix + _IRREGULAR.get(lemma, lemma), prefix + norm, effects)


def nominal_stem(words: Sequence[Word], first: int, head: int, chain: Chain) -> Stem:
    """For a noun, an adjectival noun or an adverb, which its first ending makes a predicate."""
    compound, is_verb = words[first : head + 1], bool(chain.endings) and "suru" in chain.endings[0].effects
    texts = [word.text for word in compound]
    text = "".join(texts)
    if (is_verb or (chain.endings and text in _IRREGULAR)) and (verb := honoured_verb(text)):
        return Stem(head, *verb)
    ending = (
        "する"
        if is_verb
        else "だ"
        if chain.endings or words[head].pos == "形状詞" or "形状詞的" in words[head].tag
        else ""
    )
    norms = [word.text if word.norm == "御" or word.text.isascii() else word.norm for word in compound]
    return Stem(head, _joined(texts) + ending, _joined(norms) + ending)


def _joined(texts: Sequence[str]) -> str:
    return _NEEDLESS_SPACE.sub("", " ".join(texts))


def honoured_verb(text: str) -> tuple[str, str] | None:
    """The lemma and the normalised form behind お読み, ご利用 or ご覧."""
    if text in _IRREGULAR:
        return _IRREGULAR[text], _IRREGULAR[text]
    if len(text) < 2 or text[0] not in "おご御":
        return None
    if "サ変" in (noun := split_words(text[1:])[0][-1]).tag and not text.endswith(tuple("いきしちみりえけせめれ")):
        return text[1:] + "する", text[1 : -len(noun.text)] + noun.norm + "する"
    verb, *rest = split_words(text[1:] + "ました")[0]
    return (verb.lemma, verb.norm) if verb.pos == "動詞" and len(rest) == 2 else None


def _caused_verb(word: Word) -> Word | None:
    """待つ for the 待たす of 待たされる."""
    if word.lemma in _TRANSITIVE or len(word.lemma) < 3 or word.lemma[-1] != "す" or word.lemma[0] < "一":
        return None
    plain = split_words(word.lemma[:-2] + _PLAIN_ENDINGS.get(word.lemma[-2], "。"))[0]
    return plain[0] if len(plain) == 1 and plain[0].conjugation.startswith("五段") else None
