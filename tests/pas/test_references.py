"""Who is meant: entities, bridges, long chains and speakers, through the bundled model."""

import gc
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import rhoknp
import spacy
from spacy.tokens import DocBin

from spacy_ja_pas import Bridge, Entity, Stream, process, render
from spacy_ja_pas.cli.formats import load_format
from spacy_ja_pas.documents.records import Record
from spacy_ja_pas.pas.buffer import BufferEntry
from spacy_ja_pas.results.streams import passages
from spacy_ja_pas.text import cuts

NEWS = "青葉電機は新しい工場を建てた。", "同社は来月から生産を始める。"
LIFE = "森田次郎は日本の作曲家である。福岡県で生まれた。音楽学校を卒業した。"
LIFE += "放送局に勤めた。ドイツに留学した。多くの歌曲を書いた。"


def mentions(doc):
    return {entity.name: [mention.text for mention in entity.mentions] for entity in doc._.entities}


def written(name, nlp, text):
    return "".join(load_format(name).write(1, Record("a", text), passages(nlp, [text])))


def test_an_argument_has_its_entitys_name(nlp):
    doc = nlp("".join(NEWS))
    subject = doc._.pas[-1].get("ガ")
    assert (subject.text, subject.name) == ("同社", "青葉電機") and isinstance(subject.entity, Entity)
    assert mentions(doc)["青葉電機"] == ["青葉電機", "同社"] and subject.entity in doc._.entities
    assert "同社 = 青葉電機" in render(doc)


def test_a_bridge(nlp):
    (bridge,) = (b for b in nlp("古い家を買った。屋根が壊れていた。")._.bridging if b.span.text == "屋根")
    assert isinstance(bridge, Bridge) and (bridge.argument.case, bridge.argument.text) == ("ノ", "家")


def test_entities_and_bridges_are_stored(nlp):
    doc = nlp("".join(NEWS) + "その工場の屋根は赤い。")
    (stored,) = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    for name in ("entities", "bridging"):
        assert [item.to_dict() for item in stored._.get(name)] == [item.to_dict() for item in doc._.get(name)] != []


def test_an_entity_crosses_a_cut(nlp, monkeypatch):
    text = "".join(NEWS)
    monkeypatch.setattr(cuts, "_MOST_CHARACTERS", 20)
    assert len(list(passages(nlp, [text]))) == 2
    assert mentions(process(nlp, text)) == mentions(nlp(text))
    assert json.loads(written("jsonl", nlp, text))["entities"] == [entity.to_dict() for entity in nlp(text)._.entities]


def test_an_entity_crosses_a_stream_of_docs(nlp):
    stream = Stream(nlp)
    stream(NEWS[0])
    doc = stream(nlp.make_doc(NEWS[1]))
    assert doc._.pas[-1].get("ガ").name == "青葉電機" and mentions(doc)["青葉電機"] == ["同社"]


def test_a_subject_outlives_the_buffer(nlp):
    subject = nlp(LIFE)._.pas[-1].get("ガ")
    assert (subject.name, subject.distance) == ("森田次郎", 5)


def test_a_stream_keeps_only_a_few_sentences(nlp):
    def remembered():
        gc.collect()
        return sum(type(item) is BufferEntry for item in gc.get_objects())

    before, stream = remembered(), Stream(nlp)
    stream(LIFE * 10)
    assert 3 <= remembered() - before <= 6


def test_streams_in_threads(nlp):
    with ThreadPoolExecutor(4) as threads:
        docs = list(threads.map(lambda text: Stream(nlp)(text), [LIFE * 5] * 24))
    assert len({tuple(frame.lemma for frame in doc._.pas) for doc in docs}) == 1


MEETING = [("森", "私が地図を用意します。"), ("林", "宿を予約します。"), ("森", "では切符も買ってください。")]


def test_speakers_in_a_text_and_in_a_stream(pipeline, nlp):
    doc = pipeline("ja_pas_context", speakers=True)(
        "\n".join(f"[10:0{n}] {who}: {said}" for n, (who, said) in enumerate(MEETING))
    )
    stream = Stream(nlp)
    for frames in (doc._.pas, [frame for who, said in MEETING for frame in stream(said, speaker=who)._.pas]):
        assert [frame.get("ガ").name for frame in frames if frame.is_main] == ["森", "林", "林"]


def test_speakers_are_not_named_unless_asked_for_and_their_pronouns_stay_theirs(nlp):
    first, second, _ = (f.get("ガ") for f in nlp("\n".join("：".join(turn) for turn in MEETING))._.pas if f.is_main)
    assert first.name == "私" and second.name in ("著者", "読者")


def test_knp_follows_the_kyoto_conventions(nlp):
    knp = written("knp", nlp, "".join(NEWS) + "母は卵か牛乳を買わなかった。これはこの店の看板だ。")
    for part in (
        'type="=" target="青葉電機"',
        'mode="OR"',
        'target="母"',
        'type="ノ" target="店"',
        "<否定表現><時制:過去>",
    ):
        assert part in knp
    parts_of_speech = {morpheme.text: morpheme.pos for morpheme in rhoknp.Document.from_knp(knp).morphemes}
    assert [parts_of_speech[word] for word in ("これ", "この", "だ")] == ["指示詞", "指示詞", "判定詞"]


@pytest.mark.parametrize("name", ["csv", "table"])
def test_the_new_fields_reach_the_tables(nlp, name):
    output = written(name, nlp, NEWS[0] + "同社は増産したくなかった。")
    assert all(part in output.splitlines()[-1] + output.splitlines()[-2] for part in ("past", "wish", "青葉電機"))


def test_the_transformer_model_runs_from_its_bundled_adapters():
    nlp = spacy.blank("ja")
    nlp.add_pipe("ja_pas_context_trf")
    ate = nlp("太郎はパンを買った。家で食べた。")._.pas[-1]
    assert [(a.case, a.text) for a in ate.arguments] == [("ガ", "太郎"), ("ヲ", "パン"), ("デ", "家")]


def test_people_with_different_surnames_are_never_one_entity(nlp):
    doc = nlp("佐藤：明日、山田さんに連絡しておきます。契約書の確認は高橋さんが今週中に行います。")
    assert doc._.pas[-1].get("ガ").name == "高橋さん"


def test_a_reading_is_no_name(nlp):
    doc = nlp("東方問題（とうほうもんだい）は、外交上の問題である。東方問題は長く続いた。")
    assert doc._.pas[-1].get("ガ").name == "東方問題"
