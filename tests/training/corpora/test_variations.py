import random

from spacy_ja_pas.results.relations import RELATIONS
from spacy_ja_pas.text.sentences import split_sentences
from spacy_ja_pas.training.corpora.chains import Chains
from spacy_ja_pas.training.corpora.knp import read_knp
from spacy_ja_pas.training.corpora.omissions import (
    drop_repeated_argument,
    name_the_author,
    name_the_parties,
    split_at_clause,
)
from spacy_ja_pas.training.corpora.scramble import training_pair, written_sentences
from spacy_ja_pas.training.gold import Annotation, Phrase, Slot
from spacy_ja_pas.training.pas.targets import Targets


def document(knp):
    return next(read_knp(knp, "a.knp", parentheticals=False))


def test_shuffles_keep_conjuncts_and_spoil_commas_independently(knp):
    sentence, rng = next(written_sentences(*document(knp))), random.Random(0)
    pairs = [training_pair(sentence, rng) for _ in range(200)]
    assert {(text.replace("、", ""), "、" in text) for text, _ in pairs} == {
        (order, commas) for order in ("花子は茶と餅を買った。", "茶と餅を花子は買った。") for commas in (False, True)
    }
    for text, gold in pairs:
        parts = [text[start:end].rstrip("、") for start, end in zip([0, *gold.ends], gold.ends, strict=False)]
        assert "".join(parts[at] + "、" * gold.commas[at] for at in gold.order) == "花子は、茶と餅を買った。"


def test_split_at_clause(knp):
    text, annotation = split_at_clause(*document(knp), random.Random(0))
    assert text.endswith("花子は帰った。話した。")
    assert [phrase.parent for phrase in annotation.phrases[4:]] == [5, -1, -1]


def test_drop_repeated_argument(knp):
    text, annotation = drop_repeated_argument(*document(knp), random.Random(0))
    assert text.replace(" ", "").endswith("買った。帰って、話した。")
    assert {slot.gold for slot in annotation.slots if slot.case == "ガ"} == {(0,)}


def test_name_the_author():
    slept = Annotation([Phrase(0, 3, 0, 0, -1, False, True, ())], [Slot(0, "ガ", ("著者",), ("著者",))], [])
    text, ((verb, name), slots, *_) = name_the_author("寝た。", slept, random.Random(0))
    assert (text[verb.start : verb.end], name.start, name.end) == ("寝た。", 0, verb.start)
    assert slots == [Slot(0, "ガ", (1,), (1,))] and verb.start > 0


def test_a_chain_goes_on_with_the_documents_own_topic():
    def biography(name, deed):
        rows = [(0, 2, 0, 1), (2, 5, 0, -1), (5, 9, 1, -1)]
        phrases = [Phrase(start, end, s, n, head, False, head < 0, ()) for n, (start, end, s, head) in enumerate(rows)]
        return f"{name}は画家。{deed}。", Annotation(phrases, [Slot(n, "ガ", (0,), (0,)) for n in (1, 2)], [])

    documents = [biography("森", "学んだ"), biography("林", "描いた")]
    text, annotation = Chains(documents).lengthened(documents[0], random.Random(0))
    assert text == "森は画家。学んだ。描いた。" and text[slice(*annotation.phrases[-1][:2])] == "描いた。"
    assert annotation.slots[-1] == Slot(3, "ガ", (0,), (0,))

    targets = Targets()
    targets.add(text, [list(split_sentences(text))], annotation, context=1)
    # Only the last sentence's subject has left a window of one sentence.
    assert [(word, RELATIONS[relation]) for word, relation, is_topic in targets.topics if is_topic] == [(7, "ガ")]


def test_name_the_parties():
    phrases = [Phrase(0, 3, 0, 0, 2, False, False, ("は",)), Phrase(3, 7, 0, 1, 2, False, False, ("に",))]
    text, annotation = name_the_parties("当社はお客様に", Annotation(phrases, [], []), random.Random(0))
    assert text in ("甲は乙に", "乙は甲に") and [phrase[:2] for phrase in annotation.phrases] == [(0, 2), (2, 4)]
