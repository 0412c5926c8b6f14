"""Run the network over texts, a bounded batch of sentences at a time, and turn its scores into frames."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import torch

from ..nn.batching import bounded_batches
from ..results.frames import ArgumentRecord, FrameRecord
from ..results.relations import CASES, EXOPHORS, Kind, kind_in_sentence
from ..text.sentences import Sentence
from .base import FIRST_NODE, EncodedBatch, Links, PasNetwork, Tag
from .buffer import BufferEntry, RollingBuffer
from .grammar.predicates import describe
from .phrases import Phrases

_ANSWERS_POOLED = 4


class _Item(NamedTuple):
    text: int
    sentence: Sentence
    context: RollingBuffer
    offset: int


class _Slot(NamedTuple):
    case: str
    answers: list[int]  # an exophor as -1 - its index, or a node, counted through the buffer and the batch
    chances: list[float]


@torch.inference_mode()
def analyse(
    network: PasNetwork,
    texts: Sequence[str],
    contexts: Sequence[RollingBuffer],
    min_score: float,
) -> list[list[FrameRecord]]:
    """The frames of each text, with offsets into it. Texts that share a context stand together, in reading order."""
    frames: list[list[FrameRecord]] = [[] for _ in texts]
    for segments in bounded_batches(_segments(network, texts, contexts), lambda p: sum(len(i.sentence) for i in p)):
        batch = [item for segment in segments for item in segment]
        encoded = network.encode([[item.sentence for item in segment] for segment in segments])
        memory = list(batch[0].context.sentences)
        buffer = [remembered.encoded for remembered in memory]
        visible = []
        for item, phrases, own in zip(batch, _phrases_of(encoded), encoded.encoded, strict=True):
            visible.append(len(item.context.sentences))
            memory.append(BufferEntry(phrases, own, item.offset))
            item.context.sentences.append(memory[-1])
        links = network.link(encoded, buffer, visible)
        places = [(s, node) for s, remembered in enumerate(memory) for node in range(len(remembered.phrases.heads))]
        found = _slots_of(links, network.temperature, min_score)
        for predicate, slots in zip(links.predicates.tolist(), found, strict=True):
            if frame := _frame(memory, places, predicate, slots, min_score):
                frames[batch[places[predicate][0] - len(buffer)].text].append(frame)
    return frames


def _segments(network: PasNetwork, texts: Sequence[str], contexts: Sequence[RollingBuffer]) -> Iterator[list[_Item]]:
    for number, (text, context) in enumerate(zip(texts, contexts, strict=True)):
        for segment in network.segments(text, context.size):
            yield [_Item(number, sentence, context, context.characters_read) for sentence in segment]
        context.characters_read += len(text)


def _phrases_of(encoded: EncodedBatch) -> list[Phrases]:
    tags = encoded.tags.sigmoid().tolist()
    heads = iter(encoded.is_node.nonzero()[:, 0].tolist())
    firsts = accumulate(map(len, encoded.sentences), initial=0)
    return [
        Phrases(
            sentence,
            tags[first : first + len(sentence)],
            [word - first for word in islice(heads, count)],
            parents[:count],
        )
        for sentence, first, count, parents in zip(
            encoded.sentences, firsts, encoded.counts.tolist(), encoded.arcs.argmax(-1).tolist(), strict=False
        )
    ]


def _slots_of(links: Links, temperature: float, min_score: float) -> list[list[_Slot]]:
    chances = (links.rounds[-1] / temperature).softmax(1)[:, 1:].mT
    row, case = (chances.sum(-1) >= min_score).nonzero(as_tuple=True)
    best, answers = chances[row, case].topk(_ANSWERS_POOLED)
    answers = torch.where(
        answers < len(EXOPHORS), -1 - answers, answers + 1 - FIRST_NODE + links.window_starts[row, None]
    )
    slots: list[list[_Slot]] = [[] for _ in range(len(chances))]
    for predicate, number, *candidates in zip(
        row.tolist(), case.tolist(), answers.tolist(), best.tolist(), strict=True
    ):
        slots[predicate].append(_Slot(CASES[number], *candidates))
    return slots


def _frame(
    memory: list[BufferEntry], places: list[tuple[int, int]], predicate: int, slots: list[_Slot], min_score: float
) -> FrameRecord | None:
    home, node = places[predicate]
    phrases = memory[home].phrases
    sentence, head = phrases.sentence, phrases.heads[node]
    if sentence.words[head].is_symbol:
        return None
    certainty = phrases.chance(node, Tag.PREDICATE)
    chosen: dict[object, tuple[float, str, int]] = {}
    for slot in slots:
        referent, answer, chance = _best_referent(memory, places, slot)
        # One referent fills one case.
        if referent not in chosen or chosen[referent][0] < chance * certainty:
            chosen.pop(referent, None)
            chosen[referent] = chance * certainty, slot.case, answer
    limit = phrases.heads[node + 1] if node + 1 < len(phrases.heads) else len(sentence)
    form = describe(sentence.words, phrases.compound_start(node), head, limit)
    start = sentence.starts[form.first]
    arguments: list[ArgumentRecord] = []
    for score, case, answer in chosen.values():
        if score < min_score:
            continue
        if answer < 0:
            arguments.append(ArgumentRecord(case, EXOPHORS[-1 - answer], "exophora", round(score, 3)))
        else:
            mentions = _mentions(memory, (home, node), places[answer], case, score, start)
            arguments += (argument for argument in mentions if argument.score >= min_score)
    if not arguments and (form.is_bare or form.is_grammatical or certainty <= 0.5):
        return None
    word, lemma = sentence.words[head], form.lemma
    nominal = form.is_bare and word.pos != "形状詞" and ("サ変" in word.tag or phrases.chance(node, Tag.VERBAL) < 0.5)
    if nominal and "サ変" in word.tag and any(a.kind == "overt" and a.case == "ヲ" for a in arguments):
        nominal, lemma = False, lemma + "する"  # a headline's 新製品を発表。
    text, head_length = sentence.source[start : sentence.ends[form.last]], sentence.ends[head] - start
    return FrameRecord(start, text, head_length, lemma, nominal, form.voice, form.negated, tuple(arguments))


def _best_referent(memory: list[BufferEntry], places: list[tuple[int, int]], slot: _Slot) -> tuple[object, int, float]:
    """Conjuncts and repeated mentions divide a referent's probability between them, so pool it."""
    pooled: dict[object, tuple[int, float]] = {}
    for answer, chance in zip(slot.answers, slot.chances, strict=True):
        if pooled and chance < 0.02:
            break
        referent: object = answer
        if answer >= 0:
            home, node = places[answer]
            phrases = memory[home].phrases
            referent = phrases.mention(max(phrases.conjuncts(node))).text
        first, total = pooled.get(referent, (answer, 0.0))
        pooled[referent] = first, total + chance
    best = max(pooled, key=lambda referent: pooled[referent][1])
    # People in general can be on both sides of a predicate.
    return (best if isinstance(best, str) else slot.case), *pooled[best]


def _mentions(
    memory: list[BufferEntry],
    predicate: tuple[int, int],
    argument: tuple[int, int],
    case: str,
    score: float,
    origin: int,
) -> Iterator[ArgumentRecord]:
    (home, own), (place, node) = predicate, argument
    phrases = memory[place].phrases
    conjuncts = phrases.conjuncts(node)
    if place == home and own in conjuncts:
        conjuncts = {node: 1.0}
    last = max(conjuncts)
    kind: Kind
    if place != home:
        kind = "inter_zero"
    elif case == "カラ" and phrases.parents[phrases.parents[last]] == own and "から" in phrases.particles(last):
        kind = "overt"  # the corpora hang AからBまで's A on B
    else:
        is_dependent, is_head = phrases.parents[last] == own, phrases.parents[own] in conjuncts
        kind = kind_in_sentence(case, list(phrases.particles(last)), is_dependent=is_dependent, is_head=is_head)
    shift = memory[place].offset - memory[home].offset - origin
    for conjunct, chance in sorted(conjuncts.items(), key=lambda pair: -pair[1]):
        text, start, phrase_start = phrases.mention(conjunct)
        yield ArgumentRecord(
            case, text, kind, round(score * chance, 3), home - place, start + shift, phrase_start + shift
        )
