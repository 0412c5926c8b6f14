"""Run the network over texts, a bounded batch of sentences at a time, and turn its scores into frames."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import torch

from ..gold import CASES, EXOPHORS, SIMPLE_CASES
from ..nn.batching import bounded_batches
from ..text.sentences import Sentence
from .context import Context, Remembered
from .frames import ArgumentRecord, FrameRecord, Kind
from .phrases import Phrases
from .predicates import describe
from .reading import FIRST_NODE, Links, PasNetwork, Reading, Tag

_PARTICLES = dict(
    zip(SIMPLE_CASES, ("が", "を", "に", "", "で", "と", "から", "より", "へ", "まで", "に"), strict=True)
)
_ANSWERS_POOLED = 4


class _Item(NamedTuple):
    text: int
    sentence: Sentence
    context: Context
    offset: int


class _Slot(NamedTuple):
    case: str
    answers: list[int]  # an exophor as -1 - its index, or a node, counted through the buffer and the batch
    chances: list[float]


@torch.inference_mode()
def analyse(
    network: PasNetwork,
    texts: Sequence[str],
    contexts: Sequence[Context],
    min_score: float,
    given: Sequence[Sequence[int]] = (),
) -> list[list[FrameRecord]]:
    """The frames of each text, with offsets into it. Texts that share a context stand together, in reading order.

    `given`, if any, says where each text's predicates start.
    """
    frames: list[list[FrameRecord]] = [[] for _ in texts]
    for passages in bounded_batches(_passages(network, texts, contexts), lambda p: sum(len(i.sentence) for i in p)):
        batch = [item for passage in passages for item in passage]
        is_given = [start in given[item.text] for item in batch for start in item.sentence.starts] if given else None
        reading = _read(network, [[item.sentence for item in passage] for passage in passages], is_given)
        memory = list(batch[0].context.sentences)
        buffer = [remembered.kept for remembered in memory]
        visible = []
        for item, phrases, kept in zip(batch, _phrases_of(reading), reading.kept, strict=True):
            visible.append(len(item.context.sentences))
            memory.append(Remembered(phrases, kept, item.offset))
            item.context.sentences.append(memory[-1])
        links = network.link(reading, buffer, visible)
        places = [(s, node) for s, remembered in enumerate(memory) for node in range(len(remembered.phrases.heads))]
        found = _slots_of(links, network.temperature, min_score)
        for predicate, slots in zip(links.predicates.tolist(), found, strict=True):
            if frame := _frame(memory, places, predicate, slots, min_score):
                frames[batch[places[predicate][0] - len(buffer)].text].append(frame)
    return frames


def _passages(network: PasNetwork, texts: Sequence[str], contexts: Sequence[Context]) -> Iterator[list[_Item]]:
    for number, (text, context) in enumerate(zip(texts, contexts, strict=True)):
        for passage in network.passages(text, context.size):
            yield [_Item(number, sentence, context, context.characters_read) for sentence in passage]
        context.characters_read += len(text)


def _read(network: PasNetwork, passages: list[list[Sentence]], is_given: list[bool] | None) -> Reading:
    if is_given is None:
        return network.read(passages)
    columns = [Tag.PREDICATE, Tag.VERBAL]
    tags = network.tagger.weight.new_zeros(len(is_given), len(Tag))
    tags[:, columns] = tags.new_tensor(is_given)[:, None]
    reading = network.read(passages, tags)
    reading.tags[:, columns] = tags[:, columns].logit()
    return reading


def _phrases_of(reading: Reading) -> list[Phrases]:
    tags = reading.tags.sigmoid().tolist()
    heads = iter(reading.is_node.nonzero()[:, 0].tolist())
    firsts = accumulate(map(len, reading.sentences), initial=0)
    return [
        Phrases(
            sentence,
            tags[first : first + len(sentence)],
            [word - first for word in islice(heads, count)],
            parents[:count],
        )
        for sentence, first, count, parents in zip(
            reading.sentences, firsts, reading.counts.tolist(), reading.arcs.argmax(-1).tolist(), strict=False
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
    memory: list[Remembered], places: list[tuple[int, int]], predicate: int, slots: list[_Slot], min_score: float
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


def _best_referent(memory: list[Remembered], places: list[tuple[int, int]], slot: _Slot) -> tuple[object, int, float]:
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
    memory: list[Remembered],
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
    elif phrases.parents[last] == own:
        kind = "overt" if _PARTICLES.get(case) in phrases.particles(last) else "dep"
    else:
        kind = "dep" if phrases.parents[own] in conjuncts else "intra_zero"
    shift = memory[place].offset - memory[home].offset - origin
    for conjunct, chance in sorted(conjuncts.items(), key=lambda pair: -pair[1]):
        text, start, phrase_start = phrases.mention(conjunct)
        yield ArgumentRecord(
            case, text, kind, round(score * chance, 3), home - place, start + shift, phrase_start + shift
        )
