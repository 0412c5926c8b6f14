import pytest

from spacy_ja_pas.pas.grammar.endings import CONDITIONS, FEATURES, read_chain, table
from spacy_ja_pas.pas.grammar.predicates import describe
from spacy_ja_pas.results.relations import MODALITIES
from spacy_ja_pas.text.sentences import as_one_sentence


def words_and_head(text):
    words = as_one_sentence(text).words
    return words, next(at for at, word in enumerate(words) if word.is_content)


@pytest.mark.parametrize("ending", table(), ids=lambda ending: ending.example)
def test_each_entry_reads_its_example(ending):
    words, head = words_and_head(ending.example)
    assert ending in read_chain(words, head, len(words), CONDITIONS).endings
    predicate = describe(words, 0, head, len(words))
    assert predicate.negated == ("not" in ending.effects)
    assert set(predicate.modality) >= ending.effects & set(MODALITIES)
    assert ending.effects <= {"not", "past", *MODALITIES, *FEATURES}


@pytest.mark.parametrize(
    ("text", "lemma", "norm", "negated", "tense", "modality"),
    [
        ("起動することができませんでした", "起動する", "起動する", True, "past", ["potential"]),
        ("泳がないこともない", "泳ぐ", "泳ぐ", False, "nonpast", []),
        ("払わなくてもいい", "払う", "払う", True, "nonpast", ["permission"]),
        ("払わなければなりませんでした", "払う", "払う", False, "past", ["obligation"]),
        ("払わないものとする", "払う", "払う", True, "nonpast", ["obligation"]),
        ("払うことを要しません", "払う", "払う", True, "nonpast", ["permission"]),
        ("払わなくてもよいものとする", "払う", "払う", True, "nonpast", ["permission"]),
        ("遠すぎでした", "遠い", "遠い", False, "past", []),
        ("使えなかったらしい", "使える", "使う", True, "past", ["potential", "conjecture", "hearsay"]),
        ("教師じゃありません", "教師だ", "教師だ", True, "nonpast", []),
        ("見たくなかったんです", "見る", "見る", True, "past", ["wish"]),
        ("ご利用いただけません", "利用する", "利用する", True, "nonpast", ["potential"]),
        ("お読みになりますか", "読む", "読む", False, "nonpast", ["question"]),
        ("飛ばせない", "飛ばせる", "飛ばす", True, "nonpast", ["potential"]),
        ("知らせた", "知らせる", "知らせる", False, "past", []),
        ("相次いで", "相次ぐ", "相次ぐ", False, None, []),
        ("信じれば", "信じる", "信じる", False, None, ["condition"]),
        ("つまらなかった", "つまらない", "つまらない", False, "past", []),
        ("なかった", "ある", "ある", True, "past", []),
    ],
)
def test_chains(text, lemma, norm, negated, tense, modality):
    words, head = words_and_head(text)
    found = describe(words, 0, head, len(words))
    assert (found.lemma, found.norm, found.negated, found.tense) == (lemma, norm, negated, tense)
    assert (list(found.modality), found.last) == (modality, len(words) - 1)


@pytest.mark.parametrize(
    ("text", "modality", "holds"),
    [
        ("あったらうれしいです。", "wish", True),
        ("あればなと思います。", "wish", True),
        ("使えると便利です。", "wish", True),
        ("あると助かります。", "wish", True),
        ("あったらよいかな。", "wish", True),
        ("押すといい。", "wish", False),
        ("あると良い点が増える。", "wish", False),
        ("あれば行く。", "wish", False),
        ("賠償する責任を負う。", "obligation", True),
        ("賠償する責任を負いません。", "obligation", False),
    ],
)
def test_what_follows_the_predicate_decides(text, modality, holds):
    words, head = words_and_head(text)
    assert (modality in describe(words, 0, head, len(words)).modality) == holds
