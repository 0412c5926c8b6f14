"""Run the components over a Spark DataFrame. Needs the `spark` extra, on the workers too."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import groupby
from typing import Any

import pyarrow
import torch
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import to_arrow_type
from pyspark.sql.types import DataType, StringType, StructField, StructType
from spacy.language import Language

from .loading import load_pipeline
from .results.streams import Passage, passages

_LOCATED = "struct<text: string, start: int, `end`: int>"
_ARGUMENT = (
    "struct<`case`: string, text: string, kind: string, score: double, start: int, `end`: int, "
    f"head: {_LOCATED}, phrase: {_LOCATED}, exophor: string, distance: int>"
)
_FRAMES = (
    f"array<struct<predicate: {_LOCATED}, head: {_LOCATED}, lemma: string, nominal: boolean, voice: string, "
    f"negated: boolean, arguments: array<{_ARGUMENT}>>>"
)

Settings = tuple[tuple[str, Any], ...]
Reader = Callable[[Iterable[Passage]], Any]


def with_frames(frame: DataFrame, column: str = "text", *, model: str | None = None, **settings: Any) -> DataFrame:
    """Adds `frames`, shaped like `Frame.to_dict()`, and `frames_error`. `settings` are those of `ja_pas_context`."""
    result = StructField("frames", DataType.fromDDL(_FRAMES))
    return _with_result(frame, column, result, (model, "ja_pas_context", tuple(settings.items())), _frames)


def with_refined_text(
    frame: DataFrame, column: str = "text", *, model: str | None = None, **settings: Any
) -> DataFrame:
    """Adds `refined_text` and `refined_text_error`. `settings` are those of `ja_reorder_comma`."""
    pipeline = model, "ja_reorder_comma", tuple({**settings, "set_heads": False}.items())
    return _with_result(frame, column, StructField("refined_text", StringType()), pipeline, _refined_text)


def _frames(parts: Iterable[Passage]) -> list[dict[str, Any]]:
    return [frame.to_dict(offset) for doc, offset, _ in parts for frame in doc._.pas]


def _refined_text(parts: Iterable[Passage]) -> str:
    return "".join(part.doc._.refined_text for part in parts)


def _with_result(
    frame: DataFrame, column: str, result: StructField, pipeline: tuple[str | None, str, Settings], read: Reader
) -> DataFrame:
    added = [result, StructField(f"{result.name}_error", StringType())]
    if column not in frame.columns or not isinstance(frame.schema[column].dataType, StringType):
        raise ValueError(f"the DataFrame has no string column {column!r}: {frame.schema.simpleString()}")
    if taken := [field.name for field in added if field.name in frame.columns]:
        raise ValueError(f"the DataFrame already has a column {taken[0]!r}")
    annotate = partial(_annotate, column, result.name, to_arrow_type(result.dataType), pipeline, read)
    return frame.mapInArrow(annotate, StructType([*frame.schema.fields, *added]))


@cache
def _worker_pipeline(model: str | None, name: str, settings: Settings) -> Language:
    torch.set_num_threads(1)  # Spark runs a worker for each core
    nlp = load_pipeline(model, {name: dict(settings)})
    nlp("。")  # a model that does not load must fail the job, not each row
    return nlp


def _annotate(
    column: str,
    name: str,
    result_type: pyarrow.DataType,
    pipeline: tuple[str | None, str, Settings],
    read: Reader,
    batches: Iterable[pyarrow.RecordBatch],
) -> Iterator[pyarrow.RecordBatch]:
    nlp = _worker_pipeline(*pipeline)
    for batch in batches:
        rows = _results(nlp, read, list(batch.column(column)))
        yield batch.append_column(name, pyarrow.array([value for value, _ in rows], result_type)).append_column(
            f"{name}_error", pyarrow.array([error for _, error in rows], pyarrow.string())
        )


def _results(nlp: Language, read: Reader, cells: list[pyarrow.Scalar]) -> list[tuple[Any, str | None]]:
    """A value or an error for each cell. Rows that fail together are halved until the bad one stands alone."""
    try:
        found = groupby(passages(nlp, [cell.as_py() or "" for cell in cells]), lambda passage: passage.number)
        return [
            (read(parts), None) if cell.is_valid else (None, "the text is null")
            for cell, (_, parts) in zip(cells, found, strict=True)
        ]
    except Exception as error:
        if len(cells) == 1:
            return [(None, f"{type(error).__name__}: {error}")]
    return _results(nlp, read, cells[: len(cells) // 2]) + _results(nlp, read, cells[len(cells) // 2 :])
