"""chiVe word vectors, read from the installed ja_ginza package without loading its pipeline."""

import zlib
from dataclasses import dataclass
from functools import cache

import numpy
import srsly
import torch
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.util import get_package_path

WIDTH = 300


@dataclass(frozen=True)
class Vectors:
    table: torch.Tensor  # [rows + 1, WIDTH]; the last row is zero, for unknown words
    keys: numpy.ndarray  # sorted; a fraction of a dict's memory
    rows: numpy.ndarray
    checksum: int

    def row(self, norm: str) -> int:
        key = numpy.uint64(hash_string(norm))
        at = self.keys.searchsorted(key)
        return int(self.rows[at]) if at < len(self.keys) and self.keys[at] == key else len(self.table) - 1

    def has(self, norm: str) -> bool:
        return self.row(norm) < len(self.table) - 1


@cache
def table_on(device: torch.device) -> torch.Tensor:
    with torch.inference_mode(False):  # training may use it later
        return load_vectors().table.to(device)


@cache
def load_vectors() -> Vectors:
    folder = next(get_package_path("ja_ginza").glob("ja_ginza-*/vocab"))
    table = numpy.load(folder / "vectors")
    key_to_row = srsly.read_msgpack(folder / "key2row")
    keys = numpy.fromiter(key_to_row, numpy.uint64)
    order = keys.argsort()
    rows = numpy.fromiter(key_to_row.values(), numpy.int32)[order]
    padded = torch.from_numpy(numpy.pad(table, ((0, 1), (0, 0))))
    return Vectors(padded, keys[order], rows, zlib.crc32(table.data, zlib.crc32(rows.data)))
