import pytest
import torch

from spacy_ja_pas.pas.answers import slots_of
from spacy_ja_pas.pas.base import Links
from spacy_ja_pas.results.relations import CASES, EXOPHORS


@pytest.mark.parametrize(("temperature", "least"), [(1.0, 0.3), (1.3, 0.3), (1.3, 0.0)])
def test_slots_have_the_best_answers_of_a_plain_softmax(temperature, least):
    logits = 2 * torch.randn(20, 1 + len(EXOPHORS) + 9, len(CASES), generator=torch.Generator().manual_seed(0))
    logits[:, 0] += torch.arange(20)[:, None] / 2
    nodes = [f"node {at}" for at in range(30)]
    links = Links(torch.arange(20), torch.arange(20), [logits.log_softmax(1)], torch.zeros(20, len(CASES)))
    slots = slots_of(links, CASES, nodes, torch.zeros(30, dtype=bool).numpy(), temperature, least)
    for row, table in enumerate((logits / temperature).softmax(1)):
        answers = [*EXOPHORS, *nodes[row : row + 9]]
        found = {slot.relation: slot for slot in slots[nodes[row]] if slot.answers}
        for case, chances in zip(CASES, table[1:].T.tolist(), strict=True):
            best = [pair for pair in sorted(zip(chances, answers, strict=True), reverse=True)[:4] if pair[0] >= 0.02]
            assert (case in found) == (bool(best) and sum(chances) >= least)
            if case in found:
                assert found[case].answers == [answer for _, answer in best]
                assert found[case].chances == pytest.approx([chance for chance, _ in best], abs=1e-5)
