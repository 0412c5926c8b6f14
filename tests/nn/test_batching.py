from hypothesis import given
from hypothesis import strategies as st

from spacy_ja_pas.nn.batching import similar_lengths


@given(st.lists(st.integers(1, 500), max_size=60), st.integers(0, 300))
def test_similar_lengths_batches_each_item_once_within_its_bounds(lengths, most_padding):
    batches = list(similar_lengths(lengths, most_padding))
    assert sorted(at for batch in batches for at in batch) == list(range(len(lengths)))
    for sizes in ([lengths[at] for at in batch] for batch in batches):
        assert max(sizes) * len(sizes) - sum(sizes) <= most_padding and sum(sizes) <= 2000
