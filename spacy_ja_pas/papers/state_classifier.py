"""The second paper's network: a transformer reads every state of the transition system, and chooses its action."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import log

import numpy
import torch
from torch import Tensor, nn

from ..nn.batching import similar_lengths
from ..nn.encoder import Encoder
from ..nn.layers import Pretrained
from ..nn.transformer import MOST_PADDING, load_transformer
from ..reorder.base import ActionScores, ReorderNetwork, SwapChances
from ..reorder.draft import Draft
from ..reorder.parse import Parse
from ..reorder.parser import BunsetsuBatch
from ..reorder.transitions import Action, State, oracle
from ..training.reorder.loss import Target

ACTIONS = list(Action)
_MOST_PIECES_A_PART = 169  # three parts and four special tokens then fit in 512


def bunsetsu_texts(draft: Draft, bounds: Iterable[tuple[int, int]]) -> list[str]:
    return ["".join(word.text for word in draft.words[start:end]) for start, end in bounds]


@dataclass
class _Derivation:
    """The actions chosen so far for one sentence, and how sure each choice was."""

    texts: list[str]
    state: State
    head_chances: dict[int, float] = field(default_factory=dict)
    swaps: SwapChances = field(default_factory=dict)
    commas: dict[int, float] = field(default_factory=dict)

    def advance(self, logits: Tensor) -> None:
        before, legal = self.state, self.state.legal()
        scores = logits[[ACTIONS.index(action) for action in legal]]
        logit, chance = (dict(zip(legal, row.tolist(), strict=True)) for row in (scores, scores.softmax(0)))
        action, *others = sorted(legal, key=lambda action: -logit[action])
        self.state = before.apply(action)
        if action is Action.SWAP:
            swapped = chance[action] / (chance[action] + chance[others[0]])
            self.swaps[before.stack[-1][-1], before.front[-1]] = 1 - swapped, swapped, 0, 0
        elif action in (Action.SHIFT, Action.SHIFT_COMMA):
            self.commas[before.front[-1]] = logit[Action.SHIFT_COMMA] - logit[Action.SHIFT]
        else:
            top = before.stack[-1][-1]
            self.commas[top] = max(self.commas[top], logit[Action.REDUCE_COMMA] - logit[Action.REDUCE])
            for dependent, _ in self.state.arcs[len(before.arcs) :]:
                self.head_chances[dependent] = chance[Action.REDUCE] + chance[Action.REDUCE_COMMA]

    def as_parse(self, parse: Parse) -> Parse:
        """With no arcs but those that were chosen."""
        arcs = numpy.full_like(parse.arcs, -numpy.inf)
        for dependent, head in self.state.arcs:
            arcs[dependent, head] = log(self.head_chances[dependent])
        return replace(parse, heads=self.state.heads, arcs=arcs)


class StateClassifier(ReorderNetwork):
    """The paper is given its bunsetsu. Here `encoder` finds them, and no vector of its reaches the transformer."""

    def __init__(self, encoder: Encoder, hidden: int, name: str, frozen_layers: int, mixed_precision: bool) -> None:
        super().__init__(encoder, hidden)
        self.mixed_precision = mixed_precision
        self.tokenizer, transformer = load_transformer(name, frozen_layers)
        self.pretrained = Pretrained(transformer, rate_scale=1.0)
        width = transformer.config.hidden_size
        self.actions = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, len(ACTIONS)))

    def classify(self, states: Sequence[tuple[list[str], State]]) -> Tensor:
        """[states, actions]: logits."""
        rows = [self.pieces(*state) for state in states]
        groups = list(similar_lengths([len(row) for row in rows], MOST_PADDING))
        with torch.autocast(self.boundary.weight.device.type, torch.bfloat16, self.mixed_precision and self.training):
            vectors = torch.cat([self._read([rows[at] for at in group]) for group in groups]).float()
        return self.actions(vectors[torch.tensor([at for group in groups for at in group]).argsort()])

    def action_loss(self, batch: BunsetsuBatch, targets: list[Target]) -> Tensor:
        states, labels = [], []
        for target in targets:
            texts = target.texts
            state = State(len(texts))
            for step, action in enumerate(oracle(target.heads, target.order, target.commas)):
                if target.step in (None, step):
                    states.append((texts, state))
                    labels.append(ACTIONS.index(action))
                state = state.apply(action)
        if not states:
            return batch.arcs.new_zeros(())
        logits = self.classify(states)
        return nn.functional.cross_entropy(logits, logits.new_tensor(labels).long())

    def _read(self, rows: list[list[int]]) -> Tensor:
        """[rows, width]: the vectors of [CLS]. Where the encoder has segments, the stack is the first."""
        batch = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(self.boundary.weight.device)
        if getattr(self.pretrained.module.config, "type_vocab_size", 0) > 1:
            is_separator = (batch["input_ids"] == self.tokenizer.sep_token_id).long()
            batch["token_type_ids"] = (is_separator.cumsum(1) - is_separator).clamp(max=1)
        return self.pretrained.module(**batch).last_hidden_state[:, 0]

    def pieces(self, texts: list[str], state: State) -> list[int]:
        """[CLS] stack [SEP] reordering stack [SEP] queue [SEP]; a long part keeps the end that actions touch."""
        waiting = range(state.queued[-1] + 1, state.size)
        parts = [
            "".join(texts[at] + "、" * (at in state.commas) for tree in trees for at in tree)
            for trees in (state.stack, state.reordering, (state.queued, waiting))
        ]
        stack, reordering, queue = self.tokenizer(parts, add_special_tokens=False, verbose=False)["input_ids"]
        most, first, separator = _MOST_PIECES_A_PART, self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        return [first, *stack[-most:], separator, *reordering[-most:], separator, *queue[:most], separator]

    def score_actions(self, batch: BunsetsuBatch, parses: list[Parse], *, moves: bool) -> ActionScores:
        """Greedily, all sentences in step. It scores only the actions that it took; a mode may refuse some."""
        derivations = [_Derivation(bunsetsu_texts(a.draft, a.bounds), State(len(a))) for a in parses]
        while going := [derivation for derivation in derivations if not derivation.state.is_final]:
            for derivation, logits in zip(going, self.classify([(d.texts, d.state) for d in going]), strict=True):
                derivation.advance(logits)
        derived = [derivation.as_parse(parse) for parse, derivation in zip(parses, derivations, strict=True)]

        def commas(sentences: Sequence[int], states: Sequence[State]) -> list[float]:
            return [derivations[s].commas.get(at, -torch.inf) for s in sentences for at in range(len(parses[s]))]

        return ActionScores(derived, [derivation.swaps for derivation in derivations], commas)
