"""Turn clauses into the records of their frames."""

from collections.abc import Iterator

from ..results.records import FrameRecord
from ..results.relations import CASES
from .answers import argument_records
from .base import Tag
from .clauses import Clause
from .grammar.frameless import has_no_frame, is_grammatical
from .grammar.voice import active_cases, asks_for_fillers, voice_of

_HEADLINE_PARTICLES = {"が", "を", "に", "へ", "で", "から", "と"}


def frame_records(clauses: list[Clause], min_score: float, *, has_active_cases: bool) -> Iterator[FrameRecord]:
    """`has_active_cases`: whether the network has learnt those of the active voice."""
    for clause in clauses:
        node, predicate, phrases = clause.node, clause.predicate, clause.node.entry.phrases
        sentence, head = phrases.sentence, phrases.heads[node.at]
        is_doubtful = predicate.is_bare or phrases.chance(node.at, Tag.PREDICATE) <= 0.5
        if has_no_frame(sentence.words, head, predicate) or (
            not clause.answers and (is_doubtful or is_grammatical(sentence.words, predicate))
        ):
            continue
        fillers = clause.fillers if asks_for_fillers(predicate) else {}
        voice, is_potential = voice_of(predicate, sentence.words[head], fillers)
        if is_potential:
            predicate = predicate._replace(effects=predicate.effects | {"potential"})
        changes = {} if has_active_cases else active_cases(predicate, voice, fillers)
        start = sentence.starts[predicate.first]
        arguments = tuple(
            argument
            for case in sorted(clause.answers, key=CASES.index)
            for argument in argument_records(
                node, clause.own, start, case, clause.answers[case], changes.get(case, case)
            )
            if argument.score >= min_score
        )
        is_event_noun = predicate.is_bare and "サ変" in node.word.tag
        nominal = is_event_noun or (
            predicate.is_bare and node.word.pos != "形状詞" and phrases.chance(node.at, Tag.VERBAL) < 0.5
        )
        # A headline's 新製品を発表。
        marks = {argument.particle for argument in arguments if argument.kind == "overt"}
        is_verb = (
            is_event_noun
            and not marks.isdisjoint(_HEADLINE_PARTICLES if clause.is_main else {"を"})
            and phrases.particles(node.at) in ([], ["へ"])
        )
        yield FrameRecord(
            start=start,
            text=sentence.source[start : sentence.ends[predicate.last]],
            head_length=sentence.ends[head] - start,
            lemma=predicate.lemma + "する" * is_verb,
            nominal=nominal and not is_verb,
            voice=voice,
            negated=predicate.negated,
            arguments=arguments,
            norm=predicate.norm + "する" * is_verb,
            tense=predicate.tense,
            modality=predicate.modality,
            sentence=(sentence.starts[0] - start, sentence.end - start),
            is_main=clause.is_main,
        )
