"""Small tables, and ways to save and read them."""

import csv
import io

import numpy as np
import openpyxl
from support import make_table

from plsreport.intake import read_dataset
from plsreport.spec import Spec


def clean(n=12):
    table = make_table(n=n, p=4).round(2)
    table["x2"] = (table["x2"] - 10).round(2)
    table["x3"] = (table["x3"].abs() * 1000 + 0.5).round(1)
    table.insert(0, "sample", [f"{i:03}" for i in range(n)])
    return table


def read(path, y="y1", **options):
    return read_dataset(path, Spec().with_options({"y": y, **options}))


def assert_same(dataset, table):
    assert dataset.samples.tolist() == table.iloc[:, 0].tolist()
    assert [*dataset.roles.responses, *dataset.variables] == list(table.columns[1:])
    np.testing.assert_array_equal(np.hstack([dataset.y, dataset.x]), table.iloc[:, 1:].to_numpy(float))


def rows_of(table, spell=None):
    return [list(table), *([row[0], *(map(spell, row[1:]) if spell else row[1:])] for row in table.to_numpy().tolist())]


def text_of(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return buffer.getvalue()


def write_book(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(path)
    return path


def write(path, rows):
    if path.suffix == ".xlsx":
        return write_book(path, Data=rows)
    path.write_text(text_of(rows), encoding="utf-8")
    return path
