"""`claims.json`: every number that a reader sees in a report, in order, with its line and its source."""

from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from plsreport.report.cells import Claim
from plsreport.report.marks import CLAIM, without_claim_marks
from plsreport.wording.number_formats import NUMBER

CLAIMS_FILE = "claims.json"


def list_claims(file: str, marked: str, claims: list[Claim]) -> Iterator[dict[str, Any]]:
    """A number that no cell gave (a formula number, a year, a digit in a name) is listed as fixed."""
    for line_number, line in _readable_lines(file, marked):
        from_cells = {}
        for mark in CLAIM.finditer(line):
            start = len(without_claim_marks(line[: mark.start()]))
            from_cells[start, start + len(mark[2])] = claims[int(mark[1])]
        for number in NUMBER.finditer(without_claim_marks(line)):
            if claim := from_cells.get(number.span()):
                yield {
                    "line": line_number,
                    "text": number[0],
                    "sheet": claim.sheet,
                    "cell": claim.cell,
                    "format": claim.format,
                }
            else:
                yield {"line": line_number, "fixed": number[0]}


def numbers_in(file: str, content: str) -> list[tuple[int, str]]:
    return [
        (line_number, number) for line_number, line in _readable_lines(file, content) for number in NUMBER.findall(line)
    ]


def _readable_lines(file: str, content: str) -> list[tuple[int, str]]:
    if not file.endswith(".html"):
        return list(enumerate(content.split("\n"), start=1))
    parser = _VisibleText()
    parser.feed(content)
    parser.close()
    return list(parser.lines.items())


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[int, str] = {}
        self._in_style = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._in_style = tag == "style"

    def handle_endtag(self, tag: str) -> None:
        self._in_style = False

    def handle_data(self, data: str) -> None:
        if not self._in_style:
            for line_number, text in enumerate(data.split("\n"), start=self.getpos()[0]):
                self.lines[line_number] = self.lines.get(line_number, "") + text
