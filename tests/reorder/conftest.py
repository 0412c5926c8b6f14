from functools import cache

import pytest
import spacy
import torch

from spacy_ja_pas.reorder.base import Pair


@cache
def _eager(mode):
    nlp = spacy.blank("ja")
    network = nlp.add_pipe("ja_reorder_comma", config={"mode": mode}).network
    with torch.no_grad():
        network.swap[-1].bias[Pair.SWAPPED] += 30
        network.comma.weight *= -1
    return nlp


@pytest.fixture(scope="session")
def eager():
    """Pipelines whose network wants every swap, and the opposite of every comma."""
    return _eager


@pytest.fixture(scope="session")
def suggested():
    """A Doc's refined text or, if nothing was applied, its text with the best hint."""

    def text(doc):
        if doc._.refinements or not doc._.hints:
            return doc._.refined_text
        hint = max(doc._.hints, key=lambda hint: hint.score)
        return doc.text[: hint.span.start_char] + hint.replacement + doc.text[hint.span.end_char :]

    return text
