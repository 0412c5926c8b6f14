import pytest

from spacy_ja_pas.pas.grammar.spans import compound_start
from spacy_ja_pas.text.sentences import as_one_sentence


@pytest.mark.parametrize(
    ("text", "compound"),
    [
        ("第4条　乙", "乙"),
        ("第１２条の２ 受託者", "受託者"),
        ("第4条違反", "第4条違反"),
        ("山田 太郎", "山田 太郎"),
        ("私と𠮷田さん", "𠮷田さん"),
        ("渡邉𠀋一さん", "渡邉𠀋一さん"),
        ("→田中さん", "田中さん"),
    ],
)
def test_where_a_compound_starts(text, compound):
    sentence = as_one_sentence(text)
    never = [0.0] * len(sentence)
    assert text[sentence.starts[compound_start(sentence, len(sentence) - 1, never, never)] :] == compound
