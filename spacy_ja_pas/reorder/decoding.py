"""Run the network over texts, a bounded batch of sentences at a time, and check what it would change."""

import re
from collections.abc import Sequence

import torch

from ..nn.batching import bounded_batches
from ..results.reading import Reading
from ..text.edits import replaced
from .base import ReorderNetwork
from .draft import Draft
from .parse import parse_drafts
from .revision import Revision, revisions_of
from .rules.policies import Careful, Policy
from .rules.rereading import is_read_as_meant
from .terms import Terms

_WIDE_COMMA = re.compile(r"(?<![\d])，|，(?![\d])")


@torch.inference_mode()
def revise(network: ReorderNetwork, texts: Sequence[Reading], policy: Policy, terms: Terms) -> list[list[Revision]]:
    """For each text, its sentences."""
    revised = _revise_once(network, texts, policy, terms)
    if isinstance(policy, Careful):
        _withdraw_unstable(network, revised, policy, terms)
    return revised


def _comma_style(text: str) -> str:
    wide, ideographic = len(_WIDE_COMMA.findall(text)), text.count("、")
    if wide == ideographic == 0:
        return "，" if text.rstrip().endswith("．") else "、"
    return "，" if wide > ideographic else "、"


def _withdraw_unstable(network: ReorderNetwork, revised: list[list[Revision]], policy: Careful, terms: Terms) -> None:
    """Edits stand only if a second pass reads their result as it was meant, and would leave it alone."""
    edited = [(text, at) for text in revised for at, revision in enumerate(text) if revision.edits]
    results = []
    for text, at in edited:
        sentence = text[at].parse.draft.sentence
        results.append(Reading.of(replaced(sentence.source, text[at].edits, sentence.start, sentence.end)))
    for (text, at), second in zip(edited, _revise_once(network, results, policy, terms), strict=True):
        if len(second) != 1 or second[0].edits or not is_read_as_meant(text[at].parse, text[at].order, second[0].parse):
            text[at] = text[at]._replace(edits=())


def _revise_once(
    network: ReorderNetwork, texts: Sequence[Reading], policy: Policy, terms: Terms
) -> list[list[Revision]]:
    styles = [_comma_style(text) for text, _ in texts]
    revised: list[list[Revision]] = [[] for _ in texts]
    drafts = (
        (number, Draft.of(sentence, terms.cuts_inside(sentence)))
        for number, (_, sentences) in enumerate(texts)
        for sentence in sentences
    )
    for batch in bounded_batches(drafts, lambda item: len(item[1])):
        numbers, sentences = zip(*batch, strict=True)
        parsed = parse_drafts(network, sentences, read_commas=policy.reads_commas)
        scores = network.score_actions(*parsed, moves=policy.moves)
        for number, revision in zip(numbers, revisions_of(scores, (styles[n] for n in numbers), policy), strict=True):
            revised[number].append(revision)
    return revised
