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
from .analysis import Analysis, analyse
from .constraints import is_editable
from .draft import Comma, Draft
from .meaning import is_read_as_meant
from .modes import Careful, Rewrite, Scores
from .proposal import Proposal, ReorderNetwork
from .rendering import edits_of
from .transitions import State, oracle

_WIDE_COMMA = re.compile(r"(?<![\d])，|，(?![\d])")


class Revision(NamedTuple):
    analysis: Analysis
    order: Sequence[int]
    moved: Scores
    edits: list[Edit]


@torch.inference_mode()
def revise(
    network: ReorderNetwork, texts: Sequence[str], mode: Careful | Rewrite, given: Sequence[Sequence[int]] = ()
) -> list[list[Revision]]:
    """For each text, its sentences. `given`, if any, says where each text's bunsetsu end."""
    revised = _revise_once(network, texts, mode, given)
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
    for analysis, *_, edits in edited:
        sentence = analysis.draft.sentence
        results.append(replaced(sentence.source, edits, sentence.start, sentence.end))
    for (analysis, order, moved, edits), second in zip(edited, _revise_once(network, results, mode, ()), strict=True):
        if len(second) != 1 or second[0].edits or not is_read_as_meant(analysis, order, moved, second[0].analysis):
            edits.clear()


def _revise_once(
    network: ReorderNetwork, texts: Sequence[str], mode: Careful | Rewrite, given: Sequence[Sequence[int]]
) -> list[list[Revision]]:
    styles = [_comma_style(text) for text in texts]
    revised: list[list[Revision]] = [[] for _ in texts]
    drafts = ((number, Draft.of(sentence)) for number, text in enumerate(texts) for sentence in split_sentences(text))
    for batch in bounded_batches(drafts, lambda item: len(item[1])):
        numbers, sentences = zip(*batch, strict=True)
        starts = [
            at == 0 for n, draft in batch if given for size in draft.sizes(given[n]).values() for at in range(size)
        ]
        parsed = analyse(network, sentences, read_commas=mode.reads_commas, given_starts=starts)
        revisions = _decide(network.propose(*parsed, moves=mode.moves), (styles[number] for number in numbers), mode)
        for number, revision in zip(numbers, revisions, strict=True):
            revised[number].append(revision)
    return revised


def _decide(proposal: Proposal, styles: Iterable[str], mode: Careful | Rewrite) -> Iterator[Revision]:
    analyses = proposal.analyses
    editable = [is_editable(analysis) for analysis in analyses]
    orders = [
        mode.order(analysis, swaps if may_edit and mode.moves else {})
        for analysis, swaps, may_edit in zip(analyses, proposal.swaps, editable, strict=True)
    ]
    comma_logits = iter(proposal.commas([order for order, _ in orders]))
    for analysis, may_edit, (order, moved), style in zip(analyses, editable, orders, styles, strict=True):
        own_logits = list(islice(comma_logits, len(analysis)))
        punctuated = mode.commas(analysis, order, moved, own_logits) if may_edit else {}
        edits: list[Edit] = []
        if moved or punctuated:
            commas = [(analysis.comma(at) is Comma.FREE) != (at in punctuated) for at in range(len(analysis))]
            state = reduce(State.apply, oracle(analysis.heads, order, commas), State(len(analysis)))
            edits += edits_of(analysis, state, moved, punctuated, style)
        yield Revision(analysis, order, moved, edits)
