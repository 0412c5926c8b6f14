import torch

from spacy_ja_pas.nn.batching import bounded_batches
from spacy_ja_pas.nn.recurrent import PackedBiLSTM


def test_no_state_passes_between_packed_sequences():
    torch.manual_seed(0)
    lstm, lengths = PackedBiLSTM(16, 2).eval(), [3, 1, 60, 7, 20, 2, 30]
    values = torch.randn(sum(lengths), 16)
    alone = torch.cat([lstm(part, [len(part)]) for part in values.split(lengths)])
    assert torch.allclose(lstm(values, lengths), alone, atol=1e-5)


def test_a_long_sentence_is_not_padded_against_many():
    sizes = [10] * 50 + [1500] + [10] * 50
    batches = list(bounded_batches(sizes, int))
    assert [size for batch in batches for size in batch] == sizes
    assert [1500] in batches
