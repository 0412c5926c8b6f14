"""The relations of the Kyoto guidelines, and the kinds of argument."""

from collections.abc import Container
from typing import Literal

SIMPLE_CASES = ("ガ", "ヲ", "ニ", "ガ２", "デ", "ト", "カラ", "ヨリ", "ヘ", "マデ", "時間")
COMPOUND_CASES = ("ニヨッテ", "ニツイテ", "ニカンシテ", "ニタイシテ", "ニオイテ", "ニトッテ", "トシテ", "マデニ")
CASES = SIMPLE_CASES + COMPOUND_CASES
COREFERENCE, BRIDGING = NOUN_RELATIONS = ("=", "ノ")
RELATIONS = CASES + NOUN_RELATIONS
EXOPHORS = ("著者", "読者", "不特定:人", "不特定:物")

Kind = Literal["overt", "dep", "intra_zero", "inter_zero", "exophora"]

_PARTICLES = dict(
    zip(SIMPLE_CASES, ("が", "を", "に", "", "で", "と", "から", "より", "へ", "まで", "に"), strict=True)
)


def kind_in_sentence(case: str, particles: Container[str], *, is_dependent: bool, is_head: bool) -> Kind:
    """For an argument in its predicate's sentence, from its particles and its place in the tree."""
    if is_dependent:
        return "overt" if case in COMPOUND_CASES or _PARTICLES.get(case, "") in particles else "dep"
    return "dep" if is_head else "intra_zero"
