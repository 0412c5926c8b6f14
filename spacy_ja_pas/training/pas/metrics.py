"""Score `Doc._.pas` from raw text against gold annotation, by case and by kind."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, get_args

from spacy.tokens import Doc
from spacy.training import Example

from ...results.frames import frames_of
from ...results.relations import CASES, Kind, kind_in_sentence
from ..figures import prf_checks, shares
from ..gold import Annotation, Phrase, Referent, Slot, marked
from .link_metrics import link_checks

CORE_CASES = CASES[:4]
_KINDS = get_args(Kind)
_CALIBRATION_BINS = 10


class _Outcome(NamedTuple):
    is_verbal: bool
    case: str
    kind: str
    result: str  # "right", "wrong" or "missed"
    score: float = 0.0

    @property
    def sides(self) -> tuple[bool, bool]:
        """Whether it is given, and whether it is gold."""
        return self.result != "missed", self.result != "wrong"


def score_pas(examples: Iterable[Example]) -> dict[str, Any]:
    """One slot is a predicate and a case; its best argument is right if it is, or corefers with, a gold one."""
    documents = [
        (eg.predicted, gold) for eg in marked(examples, Annotation) if (gold := Annotation.of(eg.reference)).phrases
    ]
    if not documents:
        return {}
    outcomes = [outcome for document in documents for outcome in _outcomes(*document)]
    in_sentence = [hit for document in documents for name, hit in in_sentence_checks(*document) if name == "ALL"]
    core = [outcome for outcome in outcomes if outcome.case in CORE_CASES]
    verbal = [outcome for outcome in core if outcome.is_verbal]
    links = shares(check for document in documents for check in link_checks(*document))
    per_case = {case: _prf(o for o in outcomes if o.is_verbal and o.case == case) for case in CASES}
    return {
        # `spacy evaluate` prints only the names that it knows, so these are given as its span scores too.
        **{f"{prefix}_{name}": value for name, value in _prf(verbal).items() for prefix in ("pas", "spans_sc")},
        "spans_sc_per_type": per_case,
        "pas_direct_f": _prf(o for o in verbal if o.kind in _KINDS[:2])["f"],
        "pas_zero_f": _prf(o for o in verbal if o.kind in _KINDS[2:])["f"],
        "pas_nominal_f": _prf(o for o in core if not o.is_verbal)["f"],
        **{f"pas_{name}_f": links.get(name, 0.0) for name in ("compound", "coreference", "bridging")},
        "pas_in_sentence_f": sum(in_sentence) / max(1, len(in_sentence)),
        "pas_calibration_error": _calibration_error([o for o in core if o.result != "missed"]),
        "pas_per_kind": {kind: _prf(o for o in verbal if o.kind == kind) for kind in _KINDS},
        "pas_per_case": per_case,
    }


def in_sentence_checks(doc: Doc, annotation: Annotation) -> Iterator[tuple[str, bool]]:
    """The first paper's figures. Each argument, given or gold, counts once, so the mean under a name is its F1."""
    for outcome in _outcomes(doc, annotation, in_sentence=True):
        if outcome.is_verbal and outcome.case in CASES[:3]:
            kind = "ZERO" if outcome.kind == "intra_zero" else "DEP"
            yield from prf_checks(*outcome.sides, ("precision", "recall", "ALL"))
            for name in (kind, f"{kind} {outcome.case}"):
                yield from ((name, hit) for figure, hit in prf_checks(*outcome.sides) if figure == "f")


def _outcomes(doc: Doc, annotation: Annotation, *, in_sentence: bool = False) -> Iterator[_Outcome]:
    phrases, phrase_of = annotation.phrases, annotation.phrase_finder()

    def counted(predicate: int, *referents: Referent) -> tuple[Referent, ...]:
        home = phrases[predicate].sentence
        return tuple(r for r in referents if not in_sentence or (isinstance(r, int) and phrases[r].sentence == home))

    said: dict[tuple[int, str], tuple[float, Referent]] = {}
    for frame in frames_of(doc):
        for argument in frame.arguments:
            key = phrase_of(frame.head), argument.case
            answer = argument.text if argument.head is None else phrase_of(argument.head)
            if counted(key[0], answer) and (key not in said or said[key][0] < argument.score):
                said[key] = argument.score, answer
    slots = {(slot.predicate, slot.case): slot for slot in annotation.slots if slot.case in CASES}
    for predicate, case in slots.keys() | said.keys():
        slot = slots.get((predicate, case), Slot(predicate, case, (), ()))
        gold = slot.gold and (counted(predicate, *slot.gold) or counted(predicate, *slot.accepted))
        kinds = [_kind(phrases, predicate, case, referent) for referent in gold]
        if None in kinds:
            continue
        verbal = phrases[predicate].is_verbal
        if (predicate, case) in said:
            score, answer = said[predicate, case]
            if kind := _kind(phrases, predicate, case, answer):
                yield _Outcome(verbal, case, kind, "right" if answer in slot.accepted else "wrong", score)
                if answer in slot.accepted:
                    continue
        if kinds and kinds[0]:
            yield _Outcome(verbal, case, kinds[0], "missed")


def _kind(phrases: list[Phrase], predicate: int, case: str, referent: Referent) -> str | None:
    """None inside the predicate's own bunsetsu, which is not scored."""
    if isinstance(referent, str):
        return "exophora"
    own, other = phrases[predicate], phrases[referent]
    if own.sentence != other.sentence:
        return "inter_zero"
    if own.bunsetsu == other.bunsetsu:
        return None
    is_dependent, is_head = other.parent == predicate, own.parent == referent
    return kind_in_sentence(case, other.particles, is_dependent=is_dependent, is_head=is_head)


def _prf(outcomes: Iterable[_Outcome]) -> dict[str, float]:
    return dict.fromkeys("prf", 0.0) | shares(check for outcome in outcomes for check in prf_checks(*outcome.sides))


def _calibration_error(outcomes: list[_Outcome]) -> float:
    gaps = [0.0] * (_CALIBRATION_BINS + 1)
    for outcome in outcomes:
        gaps[int(min(outcome.score, 0.999) * _CALIBRATION_BINS)] += outcome.score - (outcome.result == "right")
    return sum(map(abs, gaps)) / max(1, len(outcomes))
