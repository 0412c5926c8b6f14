"""Score the compound cases, coreference and bridging from raw text against gold annotation."""

from collections.abc import Iterator

from spacy.tokens import Doc

from ...results.entities import entities_of
from ...results.frames import bridges_of, frames_of
from ...results.relations import BRIDGING, COMPOUND_CASES, COREFERENCE
from ..figures import Checks, prf_checks
from ..gold import Annotation, Referent

_FIGURES = {COREFERENCE: "coreference", BRIDGING: "bridging"} | dict.fromkeys(COMPOUND_CASES, "compound")


def link_checks(doc: Doc, annotation: Annotation) -> Checks:
    """A mention is checked against its entity's nearest earlier one. Links inside one bunsetsu are not scored."""
    phrases = annotation.phrases

    def is_scored(own: int, relation: str, referent: Referent) -> bool:
        if isinstance(referent, str):
            return relation not in COMPOUND_CASES
        if relation in COMPOUND_CASES and not (
            phrases[own].is_verbal and phrases[own].sentence == phrases[referent].sentence
        ):
            return False
        return phrases[own].bunsetsu != phrases[referent].bunsetsu

    said: dict[tuple[int, str], Referent] = {}
    for own, relation, referent in _answers(doc, annotation):
        if relation in _FIGURES and is_scored(own, relation, referent):
            said.setdefault((own, relation), referent)
    slots = {(s.predicate, s.case): (s.gold, s.accepted) for s in annotation.slots if s.case in _FIGURES}
    for key in said.keys() | slots.keys():
        gold, accepted = slots.get(key, ((), ()))
        is_wanted, names = any(is_scored(*key, referent) for referent in gold), ("p", "r", _FIGURES[key[1]])
        if key in said and said[key] in accepted:
            yield from prf_checks(is_wanted, is_wanted, names)
        elif is_wanted or not gold:
            yield from (*prf_checks(key in said, False, names), *prf_checks(False, is_wanted, names))


def _answers(doc: Doc, annotation: Annotation) -> Iterator[tuple[int, str, Referent]]:
    """Best first."""
    phrase_of = annotation.phrase_finder()
    pairs = [(frame.head, argument) for frame in frames_of(doc) for argument in frame.arguments]
    pairs += [(bridge.span[-1], bridge.argument) for bridge in bridges_of(doc)]
    for own, argument in sorted(pairs, key=lambda pair: -pair[1].score):
        yield phrase_of(own), argument.case, argument.text if argument.head is None else phrase_of(argument.head)
    for entity in entities_of(doc):
        mentions = [phrase_of(mention[-1]) for mention in entity.mentions]
        yield from ((own, COREFERENCE, other) for at, own in enumerate(mentions) for other in mentions[:at][::-1])
