import shutil
from copy import deepcopy

import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_ja_pas.nn.layers import ArcScorer
from spacy_ja_pas.text.sentences import as_one_sentence
from spacy_ja_pas.training.corpora.readers import DocumentReader, read_documents
from spacy_ja_pas.training.distillation import labelling
from spacy_ja_pas.training.distillation.labelling import write_lessons
from spacy_ja_pas.training.distillation.negatives import hard_negatives
from spacy_ja_pas.training.distillation.soft_labels import teach
from spacy_ja_pas.training.gold import labels_of

STORIES = ["旅人は峠の茶屋で団子を食べた。すぐに山を下りた。", "妹が古い時計を直して、祖父に渡した。"]


@pytest.fixture
def prose(tmp_path):
    (tmp_path / "prose").mkdir()
    (tmp_path / "prose/a.txt").write_text("\n\n".join(STORIES), "utf-8")
    return str(tmp_path / "prose")


def arguments(doc):
    return {(f.lemma, a.case, a.text): a.score for f in doc._.pas for a in f.arguments}


def test_a_student_learns_the_teachers_arguments_and_scores_from_lessons_alone(nlp):
    fix_random_seed(0)
    student = spacy.blank("ja")
    student.add_pipe("ja_pas_context", config={"model": {"hidden": 32, "encoder": {"width": 64}}}).initialize(
        weights="random"
    )
    lessons = teach(nlp.get_pipe("ja_pas_context").network, STORIES, 3)
    docs = [lesson.attach(student.make_doc(text)) for text, lesson in zip(STORIES, lessons, strict=True)]
    optimizer = Adam(0.004)
    for _ in range(120):
        student.update([Example(doc, doc) for doc in docs], sgd=optimizer)
    for text in STORIES:
        sure = {key: score for key, score in arguments(nlp(text)).items() if score > 0.5}
        assert len(sure) > 3 and {key: arguments(student(text))[key] for key in sure} == pytest.approx(sure, abs=0.2)


def test_lessons_cover_prose_and_training_text(corpus, prose, tmp_path, nlp):
    own = shutil.copytree(corpus, tmp_path / "corpus")
    write_lessons(prose, own, ["bundled"], 10**6)
    texts = {example.text for example in DocumentReader(own / "lessons", 0, [])(nlp)}
    assert texts == {"\n\n".join(STORIES), *(text for text, _ in read_documents(own / "documents/train"))}


def test_teachers_take_turns_in_other_processes_and_only_the_first_gives_vectors(corpus, prose, tmp_path, nlp):
    own = shutil.copytree(corpus, tmp_path / "corpus")
    nlp.to_disk(tmp_path / "other")
    write_lessons(prose, own, ["bundled", str(tmp_path / "other")], 10**6, jobs=2)
    examples = list(DocumentReader(own / "lessons", 0, [])(nlp))
    assert [example.text for example in examples if labels_of(example.reference).vectors.size] == ["\n\n".join(STORIES)]
    student = spacy.blank("ja")
    student.add_pipe("ja_pas_context")
    assert len(examples) > 1 and student.update(examples)["ja_pas_context"] > 0


def test_a_hard_negative_is_a_wished_move_that_the_teacher_parses_differently(nlp):
    student = nlp.get_pipe("ja_reorder_comma").network
    chainer = deepcopy(student)
    chainer.arc_scorer.distance.bias.data[ArcScorer._DISTANCES.index(1)] = 100  # each bunsetsu depends on the next
    wished, unmoved = "自動的に保存期間を過ぎた古いファイルは削除されます。", "猫が魚を食べた。"
    sentences = [as_one_sentence(wished), as_one_sentence(unmoved)]
    assert not list(hard_negatives(student, student, sentences))
    ((text, annotation),) = hard_negatives(student, chainer, sentences)
    assert text == wished and annotation.trees[0][0].head == 1


def test_labelling_resumes_and_keeps_to_its_budget(corpus, prose, tmp_path, monkeypatch):
    own = shutil.copytree(corpus, tmp_path / "corpus")

    def written(characters):
        write_lessons(prose, own, ["bundled"], characters)
        return {file: file.stat().st_mtime_ns for file in (own / "lessons").iterdir()}

    monkeypatch.setattr(labelling, "_SHARD_CHARACTERS", 100)
    few, more = written(100), written(400)
    assert few.items() < more.items() and written(100) == few


def test_the_workflows_with_a_tiny_encoder(project, corpus, prose, make_bert, tmp_path):
    shutil.copytree(corpus, tmp_path / "corpus")
    variables = {"prose": prose, "encoder": make_bert(layers=10), "lesson_characters": 1, "gold_steps": 2}
    variables |= {f"{task}_{role}_steps": 2 for task in ("pas", "reorder") for role in ("teacher", "student")}
    for command in ("fit-pas-teacher", "fit-reorder-teacher", "teach", "fit-pas-student", "fit-reorder-student"):
        done = project("project", "run", command, ".", *(f"--vars.{key}={value}" for key, value in variables.items()))
        assert done.returncode == 0, done.stdout + done.stderr
    distilled = spacy.load(tmp_path / "training/pipeline")(STORIES[0])  # it starts from the bundled weights
    assert distilled[0].head.text == "食べ" and ("下りる", "ヲ", "山") in arguments(distilled)
