"""Runs real local Spark, which needs Java 17 or later."""

import shutil
import sys

import pytest
from pyspark import TaskContext
from pyspark.sql import SparkSession, functions

from spacy_ja_pas.spark import with_frames, with_refined_text, with_restored_text

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = (
            SparkSession.builder.master("local[2,2]")  # two workers; a task may fail once
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
            .getOrCreate()
        )
        yield session
        session.stop()


@pytest.fixture
def texts(hard):
    return ["太郎はパンを買った。家で食べた。", hard, "", "雨が降った。"] * 3


def without_scores(frames):
    return [{**frame, "arguments": [{**a, "score": None} for a in frame["arguments"]]} for frame in frames]


def test_results_equal_one_process_when_a_task_is_retried(spark, nlp, texts, tmp_path):
    def fail_once(batches):
        for batch in batches:
            if TaskContext.get().partitionId() == 0 and TaskContext.get().attemptNumber() == 0:
                (tmp_path / "failed").touch()
                raise RuntimeError("the first attempt fails")
            yield batch

    table = spark.createDataFrame(list(enumerate(texts)), "id int, body string").repartition(2)
    results = with_restored_text(with_refined_text(with_frames(table, "body"), "body"), "body")
    rows = sorted(results.mapInArrow(fail_once, results.schema).collect())
    assert (tmp_path / "failed").exists()
    for row, doc in zip(rows, nlp.pipe(texts), strict=True):
        frames = row.asDict(recursive=True)["frames"]
        assert without_scores(frames) == without_scores(frame.to_dict() for frame in doc._.pas)
        scores = [a.score for frame in doc._.pas for a in frame.arguments]
        assert [a["score"] for frame in frames for a in frame["arguments"]] == pytest.approx(scores, abs=0.002)
        assert (row.refined_text, row.frames_error, row.refined_text_error) == (doc._.refined_text, None, None)
        assert row.restored_text == doc._.restored_text


def test_a_null_or_bad_row_gets_an_error_value(spark):
    rows = [(0, "雨が降った。".encode()), (1, None), (2, b"\xff\xfe"), (3, "猫が寝た。".encode())]
    table = spark.createDataFrame(rows, "id int, raw binary").withColumn("text", functions.col("raw").cast("string"))
    found = sorted(with_frames(table.coalesce(1)).select("id", "frames", "frames_error").collect())
    assert [(row.frames is None, row.frames_error is None) for row in found] == [
        (False, True),
        *[(True, False)] * 2,
        (False, True),
    ]


def test_other_columns_are_left_alone_and_references_can_be_added(spark, nlp):
    text = "青葉電機は工場を建てた。同社は屋根を直した。"
    left, right = spark.createDataFrame([(1, text)], ["No.", "text"]), spark.range(1)
    (row,) = with_frames(left.crossJoin(right).crossJoin(spark.range(1)), references=True).collect()
    assert row[:4] == (1, text, 0, 0) and row.__fields__[:4] == ["No.", "text", "id", "id"]
    assert (
        [entity.asDict(True) for entity in row.entities] == [entity.to_dict() for entity in nlp(text)._.entities] != []
    )
    assert [bridge.span.text for bridge in row.bridging] == [bridge.span.text for bridge in nlp(text)._.bridging]


def test_a_missing_column_is_refused_before_the_job(spark):
    with pytest.raises(ValueError, match="no string column 'text'"):
        with_frames(spark.range(1))
