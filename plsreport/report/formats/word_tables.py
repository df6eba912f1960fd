"""Three-line tables, and the rows that hold an equation and its number. The lines are each table's own, not a style's,
so they survive being pasted into a thesis."""

from typing import Any

from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.text.paragraph import Paragraph

from plsreport.report.formats.column_widths import ROWS_ON_ONE_PAGE, column_shares
from plsreport.report.formats.outline import Grid
from plsreport.report.formats.word_styles import style_ids

_EQUATION_SHARES, _EQUATION_ALIGNMENTS = [0.07, 0.86, 0.07], ["left", "center", "right"]
_USUAL_TEXT_WIDTH = 9070  # twentieths of a point
_THICK, _THIN = 12, 6  # eighths of a point


def set_tables(document: Document, grids: list[Grid | None]) -> None:
    text_style, equation_style = (style_ids(document)[name] for name in ("table text", "equation"))
    text_width = _text_width(document)
    for table, grid in zip(document.element.body.tbl_lst, grids, strict=True):
        shares = column_shares(grid) if grid else _EQUATION_SHARES
        alignments = grid.alignments if grid else _EQUATION_ALIGNMENTS
        lines = _element("tblBorders", _line("top", _THICK) + _line("bottom", _THICK)) if grid else ""
        margins = "".join(f'<w:{side} w:w="{80 if grid else 0}" w:type="dxa"/>' for side in ("left", "right"))
        layout = f'<w:tblW w:type="pct" w:w="5000"/><w:jc w:val="center"/>{lines}<w:tblLayout w:type="fixed"/>'
        _set_properties(table, "tblPr", layout + _element("tblCellMar", margins))
        for column, share in zip(table.tblGrid, shares, strict=True):
            column.set(qn("w:w"), str(round(share * text_width)))
        if grid is None and (lead_in := table.xpath("preceding-sibling::*[1][self::w:p]")):
            Paragraph(lead_in[0], document).paragraph_format.keep_with_next = True
        rows = table.tr_lst
        for place, row in enumerate(rows):
            is_header = grid is not None and place == 0
            _set_properties(row, "trPr", "<w:cantSplit/>" + "<w:tblHeader/>" * is_header)
            keeps_next = grid is not None and place < len(rows) - 1 and (len(rows) <= ROWS_ON_ONE_PAGE or place < 3)
            for cell, share, alignment in zip(row.tc_lst, shares, alignments, strict=True):
                rule = _element("tcBorders", _line("top", _THICK) + _line("bottom", _THIN)) if is_header else ""
                width = f'<w:tcW w:type="pct" w:w="{round(share * 5000)}"/>'
                _set_properties(cell, "tcPr", f'{width}{rule}<w:vAlign w:val="center"/>')
                for element in cell.p_lst:
                    element.style = text_style if grid else equation_style
                    look = Paragraph(element, document).paragraph_format
                    look.alignment = WD_ALIGN_PARAGRAPH.from_xml(alignment)
                    look.keep_with_next = keeps_next


def _text_width(document: Document) -> int:
    page = document.sections[-1] if document.sections else None
    if page is None or not (page.page_width and page.left_margin and page.right_margin):
        return _USUAL_TEXT_WIDTH
    return page.page_width.twips - page.left_margin.twips - page.right_margin.twips


def _line(side: str, size: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{size}" w:space="0" w:color="000000"/>'


def _element(tag: str, content: str) -> str:
    return f"<w:{tag} {nsdecls('w')}>{content}</w:{tag}>"


def _set_properties(owner: Any, tag: str, content: str) -> None:
    owner.remove_all(f"w:{tag}")
    owner.insert(0, parse_xml(_element(tag, content)))
