"""The relations of the Kyoto guidelines, the kinds of argument, and the categories of a predicate."""

from collections.abc import Container
from typing import Literal, get_args

SIMPLE_CASES = ("ガ", "ヲ", "ニ", "ガ２", "デ", "ト", "カラ", "ヨリ", "ヘ", "マデ", "時間")
COMPOUND_CASES = ("ニヨッテ", "ニツイテ", "ニカンシテ", "ニタイシテ", "ニオイテ", "ニトッテ", "トシテ", "マデニ")
CASES = SIMPLE_CASES + COMPOUND_CASES
COREFERENCE, BRIDGING = NOUN_RELATIONS = ("=", "ノ")
RELATIONS = CASES + NOUN_RELATIONS
EXOPHORS = ("著者", "読者", "不特定:人", "不特定:物")

Kind = Literal["overt", "dep", "intra_zero", "inter_zero", "exophora"]
Voice = Literal["active", "passive", "causative", "causative_passive"]
Tense = Literal["past", "nonpast"]
Modality = Literal[
    "wish",
    "request",
    "intention",
    "obligation",
    "permission",
    "prohibition",
    "potential",
    "question",
    "conjecture",
    "hearsay",
    "condition",
    "easy",
    "hard",
]
MODALITIES: tuple[Modality, ...] = get_args(Modality)
IN_JAPANESE = {
    **dict(zip(MODALITIES, "願望 依頼 意志 義務 許可 禁止 可能 疑問 推量 伝聞 条件 容易 困難".split(), strict=True)),
    **dict(zip(get_args(Voice), "能動 受身 使役 使役受身".split(), strict=True)),
    **dict(zip(get_args(Tense), "過去 非過去".split(), strict=True)),
}

_PARTICLES = dict(
    pair.split(":")
    for pair in "ガ:が ヲ:を ニ:に デ:で ト:と カラ:から ヨリ:より ヘ:へ マデ:まで 時間:に ノ:の".split()
)


def kind_in_sentence(case: str, particles: Container[str], *, is_dependent: bool, is_head: bool) -> Kind:
    """For an argument in its predicate's sentence, from its particles and its place in the tree.

    A compound particle is given as its case.
    """
    if is_dependent:
        return "overt" if _PARTICLES.get(case, case) in particles else "dep"
    return "dep" if is_head else "intra_zero"
