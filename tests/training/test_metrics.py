"""Each scorer on an example small enough to count by hand."""

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_ja_pas.results import refinements
from spacy_ja_pas.results.records import BRIDGES, COREFERENCES, FRAMES, ArgumentRecord
from spacy_ja_pas.training.gold import Annotation, Arrangement, Phrase, Slot
from spacy_ja_pas.training.pas.metrics import score_pas
from spacy_ja_pas.training.reorder.metrics import score_reorder

VOCAB = spacy.blank("ja").vocab


def doc_of(text, **annotations):
    words = text.split()
    return Doc(VOCAB, words, [False] * len(words), **annotations)


def test_arguments():
    text = "猫 が 魚 を 見た 。 猫 の 子 は 寝た 。"
    rows = [
        (0, 2, 0, 2, "が"),
        (2, 4, 0, 2, "を"),
        (4, 7, 0, -1, ""),
        (7, 9, 1, 4, "の"),
        (9, 11, 1, 5, "は"),
        (11, 14, 1, -1, ""),
    ]
    phrases = [
        Phrase(a, b, s, n, head, False, head < 0, (particle,)) for n, (a, b, s, head, particle) in enumerate(rows)
    ]
    links = [(2, "ガ", 0), (2, "ヲ", 1), (5, "ガ", 4), (5, "ニ", "著者"), (3, "=", 0), (4, "ノ", 3)]
    gold = Annotation(phrases, [Slot(own, case, (other,), (other,)) for own, case, other in links], [])

    def frame(word, *arguments):
        records = [ArgumentRecord(case, noun, "dep", score, 0, at, at) for case, noun, score, at in arguments]
        return [(0, word, 2, word, False, "active", False, records)]

    doc = doc_of(text)
    FRAMES.write(
        doc,
        {4: frame("見た", ("ガ", "猫", 0.95, -4), ("ヲ", "魚", 0.95, -2)), 11: frame("寝た", ("ガ", "魚", 0.4, -9))},
    )
    COREFERENCES.write(doc, {7: [(0, "猫", -7, "猫", "猫")], 9: [(0, "子", -7, "魚", "魚")]})
    BRIDGES.write(doc, {9: [(0, "子", ArgumentRecord("ノ", "猫", "overt", 0.9, 0, -2, -2))]})
    scores = score_pas([Example(doc, gold.attach(doc_of(text)))])
    # Two of three answers are right, of four gold ones; one of two coreferences, of one.
    wanted = {
        "p": 2 / 3,
        "r": 2 / 4,
        "f": 4 / 7,
        "direct_f": 4 / 5,
        "zero_f": 0,
        "coreference_f": 2 / 3,
        "bridging_f": 1,
    }
    assert {name: scores[f"pas_{name}"] for name in wanted} == pytest.approx(wanted)
    assert scores["pas_calibration_error"] == pytest.approx((0.05 + 0.05 + 0.4) / 3)


def test_order_commas_and_heads():
    text = "魚を 今朝 猫が 見た。"
    gold = Arrangement(
        [2, 4, 6, 9], [3, 3, 3, -1], [1, 2, 0, 3], [False, True, False, False], [""] * 4, [False] * 4, False
    )

    def example(result, heads):
        doc = doc_of(text, heads=heads, deps=["dep", "dep", "dep", "ROOT"])
        refinements.STORE.write(doc, {0: [("魚を今朝猫が", result, "reorder", 1.0, "")]})
        return Example(doc, gold.attach(doc_of(text)))

    scores = score_reorder([example("今朝、猫が、魚を", [3, 3, 3, 3]), example("今朝魚を猫が", [3, 2, 3, 3])])
    # One pair of six is the wrong way round, and one head of six is wrong. The right order has a comma too many.
    wanted = {
        "sentence": 1 / 2,
        "pair": 5 / 6,
        "dep": 5 / 6,
        "comma_precision": 1 / 2,
        "comma_recall": 1,
        "comma": 2 / 3,
    }
    assert {name: scores[f"reorder_{name}"] for name in wanted} == pytest.approx(wanted)
