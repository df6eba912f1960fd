"""A rectangle of cells. Each is parsed once; its text is fetched only when someone asks for it."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from plsreport.intake.tables.numerals import Kind, parse
from plsreport.limits import check_cells

# No workbook can hold these.
_CONTROL = re.compile("\r\n?|[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_CHUNK_CELLS = 200_000


@dataclass(frozen=True)
class Cells:
    numbers: np.ndarray
    kinds: np.ndarray
    # The texts at pairs of a row and a column.
    fetch: Callable[[np.ndarray, np.ndarray], Iterable[str]]

    def texts(self, rows: Any, columns: Any) -> np.ndarray:
        rows, columns = np.broadcast_arrays(np.atleast_1d(rows), columns)
        return np.array([plain_text(text) for text in self.fetch(rows, columns)] if len(rows) else [], dtype=object)

    def row(self, row: int) -> np.ndarray:
        return self.texts(row, np.arange(self.kinds.shape[1]))

    def column(self, column: int) -> np.ndarray:
        return self.texts(np.arange(len(self.kinds)), column)

    def take(self, rows: np.ndarray | None = None, columns: np.ndarray | None = None) -> Cells:
        down = np.arange(len(self.kinds)) if rows is None else rows
        across = np.arange(self.kinds.shape[1]) if columns is None else columns
        numbers, kinds = (matrix[_as_slice(down)][:, _as_slice(across)] for matrix in (self.numbers, self.kinds))
        fetch = self.fetch
        return Cells(numbers, kinds, lambda rows, columns: fetch(down[rows], across[columns]))

    def transposed(self) -> Cells:
        return Cells(self.numbers.T, self.kinds.T, lambda rows, columns: self.fetch(columns, rows))


@dataclass(frozen=True)
class Grid:
    """The rows of a file that are not empty, with their places as a spreadsheet shows them and their lengths."""

    cells: Cells
    places: np.ndarray
    lengths: np.ndarray

    def take(self, rows: np.ndarray) -> Grid:
        return Grid(self.cells.take(rows), self.places[rows], self.lengths[rows])


def grid_of_rows(rows: Iterable[tuple[int, Sequence[Any]]], name: str) -> Grid:
    places: list[int] = []
    lengths: list[int] = []

    def chunks() -> Iterator[list[Any]]:
        flat: list[Any] = []
        for place, row in rows:
            places.append(place)
            lengths.append(len(row))
            flat += row
            if len(flat) >= _CHUNK_CELLS:
                yield flat
                flat = []
        yield flat

    text_chunks, number_chunks, kind_chunks = zip(*map(parse_values, chunks()), strict=True)
    sizes = np.array(lengths, dtype=np.intp)
    texts = pa.chunked_array(text_chunks)
    check_cells(len(sizes) * max(lengths, default=0), name)
    present = np.arange(max(lengths, default=0)) < sizes[:, None]
    starts = np.cumsum(sizes) - sizes
    numbers = np.full(present.shape, np.nan)
    kinds = np.zeros(present.shape, dtype=np.uint8)
    numbers[present], kinds[present] = np.concatenate(number_chunks), np.concatenate(kind_chunks)

    def fetch(rows: np.ndarray, columns: np.ndarray) -> Iterator[str]:
        found = texts.take(pa.array(starts[rows] + columns, mask=columns >= sizes[rows])).to_pylist()
        stored = numbers[rows, columns].tolist()
        return (cell_text(number) if text is None else text for text, number in zip(found, stored, strict=True))

    return Grid(Cells(numbers, kinds, fetch), np.array(places, dtype=np.intp), sizes)


def cells_of_columns(
    numbers: np.ndarray, parsed: Mapping[int, tuple[np.ndarray, np.ndarray]], texts_of: Callable[[int], Sequence[str]]
) -> Cells:
    """Columns that are stored as numbers, and among them those that were parsed from text."""
    kinds = (~np.isnan(numbers)).view(np.uint8) * Kind.NUMBER
    for column, (values, value_kinds) in parsed.items():
        numbers[:, column], kinds[:, column] = values, value_kinds
    texts = cache(texts_of)
    return Cells(numbers, kinds, lambda rows, columns: (texts(j)[i] for i, j in zip(rows, columns, strict=True)))


def parse_values(values: list[Any]) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The texts, numbers and kinds of Python values. A float is taken as it is, and gets no text."""
    if set(map(type, values)) <= {str}:
        texts = pa.array(values, pa.string())
        return texts, *parse(texts)
    texts = pa.array([None if isinstance(value, float) else cell_text(value) for value in values], pa.string())
    is_stored = texts.is_null().to_numpy(zero_copy_only=False)
    numbers, kinds = np.empty(len(values)), np.empty(len(values), dtype=np.uint8)
    numbers[~is_stored], kinds[~is_stored] = parse(texts.drop_null())
    numbers[is_stored] = [value for value in values if isinstance(value, float)]
    kinds[is_stored] = np.where(np.isnan(numbers[is_stored]), Kind.BLANK, Kind.NUMBER)
    return texts, numbers, kinds


def cell_text(value: object) -> str:
    """A spreadsheet or DataFrame cell as the text a user would type for it. No digit of a float is lost."""
    if isinstance(value, float):
        is_whole = value.is_integer() and abs(value) < 1e16
        return str(int(value)) if is_whole else "" if value != value else repr(float(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def plain_text(text: str) -> str:
    return _CONTROL.sub(lambda found: "\n" if found[0].startswith("\r") else " ", text).strip()


def _as_slice(indices: np.ndarray) -> slice | np.ndarray:
    """A run of neighbours is taken without a copy."""
    is_run = len(indices) and (np.diff(indices) == 1).all()
    return slice(indices[0], indices[-1] + 1) if is_run else indices
