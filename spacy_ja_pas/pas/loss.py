"""Align gold annotation with the network's own words, and compute the training loss."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional

from ..gold import CASES, EXOPHORS, Annotation, Referent
from ..nn.layers import IMPOSSIBLE
from ..text.sentences import split_sentences
from ..text.words import Word, head_word
from .network import FIRST_NODE, NO_ARGUMENT, Links, PairScorer, Reading, Tag

# Any coreferent mention is right, but the annotated one is the mention that readers expect.
_WEIGHT_OF_ANNOTATED_MENTION = 0.25
_WEIGHT_OF_FIRST_ROUND = 0.3
_WEIGHT_OF_ARCS = 0.7


@dataclass
class _Targets:
    """A batch of documents. Words are numbered through the whole batch."""

    sentences: list[list[Word]] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)  # of each sentence in its document
    tags: list[list[bool]] = field(default_factory=list)
    arcs: list[tuple[int, int]] = field(default_factory=list)
    # predicate, case, word (or -1), answer when there is no word, whether it is the annotated mention
    answers: list[tuple[int, int, int, int, bool]] = field(default_factory=list)

    def add(self, text: str, annotation: Annotation) -> None:
        phrases = annotation.phrases
        owner = [0] * len(text)
        for number, phrase in enumerate(phrases):
            owner[phrase.start : phrase.end] = [number] * (phrase.end - phrase.start)
        owned: dict[int, dict[int, Word]] = {}
        word_at: dict[int, int] = {}
        for position, sentence in enumerate(split_sentences(text)):
            self.sentences.append(sentence.words)
            self.positions.append(position)
            bunsetsu = None
            for word, start, end in zip(sentence.words, sentence.starts, sentence.ends, strict=True):
                owned.setdefault(owner[end - 1], {})[len(self.tags)] = word
                word_at.update(dict.fromkeys(owner[start:end], len(self.tags)))
                self.tags.append([False] * len(Tag))
                self.tags[-1][Tag.BUNSETSU_START] = phrases[owner[start]].bunsetsu != bunsetsu
                bunsetsu = phrases[owner[end - 1]].bunsetsu
        # A phrase that ends inside a word is stood for by that word, but only as a head or an argument.
        nodes = {number: list(words)[head_word(list(words.values()))] for number, words in owned.items()}
        word_at.update(nodes)
        for number, node in nodes.items():
            phrase, tags = phrases[number], self.tags[node]
            tags[Tag.NODE] = True
            tags[Tag.PREDICATE] = tags[Tag.VERBAL] = phrase.is_verbal
            tags[Tag.CONJUNCT] = phrase.is_conjunct
            self.arcs.append((node, word_at.get(phrase.parent, node)))
        for slot in annotation.slots:
            if slot.predicate not in nodes:
                continue
            node = nodes[slot.predicate]
            self.tags[node][Tag.PREDICATE] |= bool(slot.gold)
            case = CASES.index(slot.case)
            for referent in slot.accepted:
                self.answers.append((node, case, *_answer(referent, word_at), referent in slot.gold))
            if not slot.gold:
                self.answers.append((node, case, -1, NO_ARGUMENT, True))


def _answer(referent: Referent, word_at: dict[int, int]) -> tuple[int, int]:
    if isinstance(referent, str):
        return -1, 1 + EXOPHORS.index(referent)
    return word_at.get(referent, -1), NO_ARGUMENT


def pas_loss(network: PairScorer, documents: Sequence[tuple[str, Annotation]], context: int) -> Tensor | None:
    targets = _Targets()
    for text, annotation in documents:
        targets.add(text, annotation)
    if not targets.sentences:
        return None
    tags = network.tagger.weight.new_tensor(targets.tags)
    reading = network.read(targets.sentences, tags)
    links = network.link(reading, [], [min(position, context) for position in targets.positions])
    node_of = reading.is_node.cumsum(0) - 1
    loss = 0.5 * functional.binary_cross_entropy_with_logits(reading.tags, tags, reduction="sum")
    loss = loss + _WEIGHT_OF_ARCS * _arc_loss(reading, node_of[node_of.new_tensor(targets.arcs)])
    if len(links.predicates):
        loss = loss + _link_loss(links, node_of, node_of.new_tensor(targets.answers).view(-1, 5))
    return loss / len(tags)


def _arc_loss(reading: Reading, arcs: Tensor) -> Tensor:
    sentence = torch.repeat_interleave(reading.counts)[arcs]
    within = sentence[:, 0] == sentence[:, 1]
    local = (arcs - (reading.counts.cumsum(0) - reading.counts)[sentence])[within]
    return -reading.arcs[sentence[within, 0], local[:, 0], local[:, 1]].sum()


def _link_loss(links: Links, node_of: Tensor, answers: Tensor) -> Tensor:
    predicate, case, word, other, annotated = answers.unbind(1)
    row = torch.searchsorted(links.predicates, node_of[predicate]).clamp(max=len(links.predicates) - 1)
    column = node_of[word] - links.window_starts[row]
    answer = torch.where(word < 0, other, FIRST_NODE + column)
    first, second = links.rounds
    usable = (links.predicates[row] == node_of[predicate]) & ((word < 0) | (column >= 0)) & (answer < first.shape[1])

    def right(chosen: Tensor) -> Tensor:
        mask = torch.zeros_like(first, dtype=torch.bool)
        mask[row[chosen], answer[chosen], case[chosen]] = True
        return mask & (first > IMPOSSIBLE / 2)

    accepted, gold = right(usable), right(usable & (annotated > 0))
    # With every mention out of the window, the right answer is to give none.
    accepted[:, NO_ARGUMENT] |= ~accepted.any(1)
    gold |= accepted & ~gold.any(1, keepdim=True)

    def missed(scores: Tensor, mask: Tensor) -> Tensor:
        return -scores.masked_fill(~mask, IMPOSSIBLE).logsumexp(1).sum()

    return (
        (1 - _WEIGHT_OF_ANNOTATED_MENTION) * missed(second, accepted)
        + _WEIGHT_OF_ANNOTATED_MENTION * missed(second, gold)
        + _WEIGHT_OF_FIRST_ROUND * missed(first, accepted)
    )
