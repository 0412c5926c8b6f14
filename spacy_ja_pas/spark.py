"""Run the components over a Spark DataFrame. Needs the `spark` extra, on the workers too."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

import pandas
import torch
from pyspark.sql import DataFrame
from pyspark.sql.functions import pandas_udf
from pyspark.sql.types import DataType, StringType, StructField, StructType
from spacy.language import Language

from .loading import load_pipeline
from .results.entities import entity_dicts, links_in
from .results.streams import Passage, passages

_LOCATED = "struct<text: string, start: int, `end`: int>"
_ARGUMENT = (
    "struct<`case`: string, text: string, kind: string, score: double, start: int, `end`: int, "
    f"head: {_LOCATED}, phrase: {_LOCATED}, exophor: string, distance: int, "
    "particle: string, active_case: string, name: string>"
)
_FRAME = (
    f"struct<predicate: {_LOCATED}, head: {_LOCATED}, lemma: string, nominal: boolean, voice: string, "
    f"negated: boolean, arguments: array<{_ARGUMENT}>, norm: string, tense: string, modality: array<string>, "
    "sentence: struct<start: int, `end`: int>, is_main: boolean>"
)
# Each column's type, and its value for the passages of a text.
_COLUMNS: dict[str, tuple[str, Callable[[list[Passage]], Any]]] = {
    "frames": (f"array<{_FRAME}>", lambda parts: [f.to_dict(offset) for doc, offset, _ in parts for f in doc._.pas]),
    "entities": (
        f"array<struct<name: string, mentions: array<{_LOCATED}>>>",
        lambda parts: entity_dicts(link for doc, offset, _ in parts for link in links_in(doc, offset)),
    ),
    "bridging": (
        f"array<struct<span: {_LOCATED}, argument: {_ARGUMENT}>>",
        lambda parts: [bridge.to_dict(offset) for doc, offset, _ in parts for bridge in doc._.bridging],
    ),
    "restored_text": ("string", lambda parts: "".join(part.doc._.restored_text for part in parts)),
    "refined_text": ("string", lambda parts: "".join(part.doc._.refined_text for part in parts)),
}
_RESULT = "_ja_pas_result"

Settings = tuple[tuple[str, Any], ...]


def with_frames(
    frame: DataFrame, column: str = "text", *, model: str | None = None, references: bool = False, **settings: Any
) -> DataFrame:
    """Adds `frames` and `frames_error`; with `references`, `entities` and `bridging` too.

    `settings` are those of `ja_pas_context`.
    """
    names = ["frames", "entities", "bridging"] if references else ["frames"]
    return _with_results(frame, column, names, model, "ja_pas_context", settings)


def with_restored_text(
    frame: DataFrame, column: str = "text", *, model: str | None = None, **settings: Any
) -> DataFrame:
    """Adds `restored_text` and `restored_text_error`. `settings` are those of `ja_pas_context`."""
    return _with_results(frame, column, ["restored_text"], model, "ja_pas_context", settings)


def with_refined_text(
    frame: DataFrame, column: str = "text", *, model: str | None = None, **settings: Any
) -> DataFrame:
    """Adds `refined_text` and `refined_text_error`. `settings` are those of `ja_reorder_comma`."""
    return _with_results(frame, column, ["refined_text"], model, "ja_reorder_comma", {**settings, "set_heads": False})


def _with_results(
    frame: DataFrame, column: str, names: list[str], model: str | None, component: str, settings: dict[str, Any]
) -> DataFrame:
    if frame.columns.count(column) != 1 or not isinstance(frame.schema[column].dataType, StringType):
        raise ValueError(f"the DataFrame has no string column {column!r}, or several: {frame.schema.simpleString()}")
    fields = [StructField(name, DataType.fromDDL(_COLUMNS[name][0])) for name in names]
    added = StructType([*fields, StructField(f"{names[0]}_error", StringType())])
    if taken := [name for name in added.names if name in frame.columns]:
        raise ValueError(f"the DataFrame already has a column {taken[0]!r}")
    hashable = tuple((key, tuple(value) if isinstance(value, list) else value) for key, value in settings.items())

    def annotate(batches: Iterator[pandas.Series]) -> Iterator[pandas.DataFrame]:
        nlp = _worker_pipeline(model, component, hashable)
        return (pandas.DataFrame(_rows(nlp, names, list(cells)), columns=added.names) for cells in batches)

    # As bytes, so that a text that is not UTF-8 fails alone; as nondeterministic, so that Spark runs it only once.
    text = frame[f"`{column.replace('`', '``')}`"].cast("binary")
    result = pandas_udf(annotate, added).asNondeterministic()(text)  # type: ignore[call-overload]
    return frame.select("*", result.alias(_RESULT)).select("*", f"{_RESULT}.*").drop(_RESULT)


@cache
def _worker_pipeline(model: str | None, name: str, settings: Settings) -> Language:
    torch.set_num_threads(1)  # Spark runs a worker for each core
    nlp = load_pipeline(
        model, {name: {key: list(value) if isinstance(value, tuple) else value for key, value in settings}}
    )
    nlp("。")  # a model that does not load must fail the job, not each row
    return nlp


def _rows(nlp: Language, names: list[str], cells: list[bytes | None]) -> list[tuple[Any, ...]]:
    """The values, or an error, for each cell. Rows that fail together are halved until the bad one stands alone."""
    nothing = [None] * len(names)
    try:
        found = groupby(passages(nlp, [(cell or b"").decode() for cell in cells]), lambda passage: passage.number)
        return [
            (*nothing, "the text is null") if cell is None else (*_values(names, parts), None)
            for cell, (_, parts) in zip(cells, found, strict=True)
        ]
    except Exception as error:
        if len(cells) == 1:
            return [(*nothing, f"{type(error).__name__}: {error}")]
    return _rows(nlp, names, cells[: len(cells) // 2]) + _rows(nlp, names, cells[len(cells) // 2 :])


def _values(names: list[str], parts: Iterable[Passage]) -> list[Any]:
    own = list(parts)
    return [_COLUMNS[name][1](own) for name in names]
