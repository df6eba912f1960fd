"""Tidy text files read in bulk by Arrow. Each way gives up, with None, at anything that it does not expect."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from plsreport.intake.tables.numerals import MISSING

_NULLS = ["", "NaN", *MISSING, *(text.upper() for text in MISSING)]

# The numbers of the typed columns, each in its place, and the texts of the other columns.
Body = tuple[np.ndarray, dict[int, pa.Array]]


@dataclass(frozen=True)
class TidyText:
    path: Path
    encoding: str
    separator: str | None
    skipped: int  # lines above the body
    mark: str
    is_typed: np.ndarray  # the columns that should hold nothing but numbers and gaps

    def by_columns(self) -> Body | None:
        try:
            table = self._read({j: pa.float64() if typed else pa.string() for j, typed in enumerate(self.is_typed)})
        except pa.ArrowInvalid:
            return None
        texts = {j: table[j].combine_chunks() for j in np.flatnonzero(~self.is_typed).tolist()}
        if any(pc.any(pc.match_substring_regex(cells, r'[\r\n]|^ +"')).as_py() for cells in texts.values()):
            return None
        return matrix_of(table), texts

    def by_rows(self, rows: Iterable[tuple[int, list[str]]]) -> Body | None:
        """For a wide table, on each of whose columns Arrow's reader would spend 7 kB."""
        numbers, labels = [], []
        untyped = np.flatnonzero(~self.is_typed).tolist()
        nulls = pa.array(_NULLS)
        last = None
        for place, row in rows:
            if len(row) != len(self.is_typed) or last not in (None, place - 1):
                return None
            labels.append([row[j] for j in untyped])
            for j in untyped:
                row[j] = ""
            cells = pc.ascii_trim_whitespace(pa.array(row, pa.string()))
            last = place
            cells = pc.if_else(pc.is_in(cells, nulls), None, cells)
            if self.mark == ",":
                cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
            try:
                numbers.append(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))
            except pa.ArrowInvalid:
                return None
        texts = {j: pa.array(cells, pa.string()) for j, cells in zip(untyped, zip(*labels, strict=True), strict=True)}
        return np.array(numbers), texts

    def column_texts(self, column: int) -> pa.Array:
        return self._read({int(column): pa.string()})[0]

    def _read(self, types: dict[int, pa.DataType]) -> pa.Table:
        width = len(self.is_typed)
        with pa.OSFile(bytes(self.path)) as file:
            return pyarrow.csv.read_csv(
                file,
                pyarrow.csv.ReadOptions(
                    skip_rows=self.skipped,
                    column_names=list(map(str, range(width))),
                    encoding="utf8" if codecs.lookup(self.encoding).name.startswith("utf-8") else self.encoding,
                    block_size=block_size(width),
                ),
                pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types={str(j): kind for j, kind in types.items()},
                    include_columns=list(map(str, types)),
                    null_values=_NULLS,
                    decimal_point=self.mark,
                ),
            )


def matrix_of(table: pa.Table) -> np.ndarray:
    """The columns of floats, each in its place. The places of the others hold NaN."""
    gaps = pa.nulls(len(table), pa.float64())
    floats = [column if column.type == pa.float64() else gaps for column in table.columns]
    numbers = np.empty(table.shape)
    start = 0
    for batch in pa.table(floats, table.column_names).to_batches():
        if len(batch):
            numbers[start : start + len(batch)] = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
        start += len(batch)
    return numbers


def block_size(width: int) -> int:
    """A block must hold a whole row, and wide tables are read fastest in few blocks."""
    return min(max(1 << 22, 2000 * width), 1 << 30)
