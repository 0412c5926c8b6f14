"""Run the network over texts, a bounded batch of sentences at a time, and decide on their edits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import NamedTuple

import torch

from ..nn.batching import bounded_batches
from ..text.edits import Edit, replaced
from ..text.sentences import split_sentences
from .base import ActionScores, ReorderNetwork
from .draft import Comma, Draft
from .parse import Parse, parse_drafts
from .rules.constraints import is_editable
from .rules.edits import edits_of
from .rules.meaning import is_read_as_meant
from .rules.policies import Careful, Rewrite, Scores
from .transitions import State, oracle

_WIDE_COMMA = re.compile(r"(?<![\d])，|，(?![\d])")


class Revision(NamedTuple):
    parse: Parse
    order: Sequence[int]
    moved: Scores
    edits: list[Edit]


@torch.inference_mode()
def revise(network: ReorderNetwork, texts: Sequence[str], mode: Careful | Rewrite) -> list[list[Revision]]:
    """For each text, its sentences."""
    revised = _revise_once(network, texts, mode)
    if isinstance(mode, Careful):
        _withdraw_unstable(network, revised, mode)
    return revised


def _comma_style(text: str) -> str:
    wide, ideographic = len(_WIDE_COMMA.findall(text)), text.count("、")
    if wide == ideographic == 0:
        return "，" if text.rstrip().endswith("．") else "、"
    return "，" if wide > ideographic else "、"


def _withdraw_unstable(network: ReorderNetwork, revised: list[list[Revision]], mode: Careful) -> None:
    """Edits stand only if a second pass reads their result as it was meant, and would leave it alone."""
    edited = [revision for text in revised for revision in text if revision.edits]
    results = []
    for parse, *_, edits in edited:
        sentence = parse.draft.sentence
        results.append(replaced(sentence.source, edits, sentence.start, sentence.end))
    for (parse, order, moved, edits), second in zip(edited, _revise_once(network, results, mode), strict=True):
        if len(second) != 1 or second[0].edits or not is_read_as_meant(parse, order, moved, second[0].parse):
            edits.clear()


def _revise_once(network: ReorderNetwork, texts: Sequence[str], mode: Careful | Rewrite) -> list[list[Revision]]:
    styles = [_comma_style(text) for text in texts]
    revised: list[list[Revision]] = [[] for _ in texts]
    drafts = ((number, Draft.of(sentence)) for number, text in enumerate(texts) for sentence in split_sentences(text))
    for batch in bounded_batches(drafts, lambda item: len(item[1])):
        numbers, sentences = zip(*batch, strict=True)
        parsed = parse_drafts(network, sentences, read_commas=mode.reads_commas)
        revisions = _decide(
            network.score_actions(*parsed, moves=mode.moves), (styles[number] for number in numbers), mode
        )
        for number, revision in zip(numbers, revisions, strict=True):
            revised[number].append(revision)
    return revised


def _decide(scores: ActionScores, styles: Iterable[str], mode: Careful | Rewrite) -> Iterator[Revision]:
    parses = scores.parses
    editable = [is_editable(parse) for parse in parses]
    orders = [
        mode.order(parse, swaps if may_edit and mode.moves else {})
        for parse, swaps, may_edit in zip(parses, scores.swaps, editable, strict=True)
    ]
    comma_logits = iter(scores.commas([order for order, _ in orders]))
    for parse, may_edit, (order, moved), style in zip(parses, editable, orders, styles, strict=True):
        own_logits = list(islice(comma_logits, len(parse)))
        punctuated = mode.commas(parse, order, moved, own_logits) if may_edit else {}
        edits: list[Edit] = []
        if moved or punctuated:
            commas = [(parse.comma(at) is Comma.FREE) != (at in punctuated) for at in range(len(parse))]
            state = reduce(State.apply, oracle(parse.heads, order, commas), State(len(parse)))
            edits += edits_of(parse, state, moved, punctuated, style)
        yield Revision(parse, order, moved, edits)
