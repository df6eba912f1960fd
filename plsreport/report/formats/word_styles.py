"""The document that pandoc takes the Word report's styles and page layout from."""

import io

import docx
from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm

from plsreport.errors import InputError
from plsreport.report.formats.pandoc import run_pandoc
from plsreport.report.formats.word_template import emptied_template
from plsreport.spec import Spec
from plsreport.wording.templating import blaming_templates, environment
from plsreport.wording.words import Words

_PAGE_NUMBER = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'


def reference_document(spec: Spec, words: Words) -> Document:
    """The user's, with those of our styles that it lacks; or else ours."""
    with blaming_templates(spec.templates):
        template = environment(spec.templates).get_template("word/styles.xml.j2")
        text = template.render(lang=words("report.html_lang"))
    try:
        ours = parse_xml(text)
        document = emptied_template(spec.reference_docx) if spec.reference_docx else _blank_a4()
    except (SyntaxError, KeyError, ValueError) as error:
        raise InputError("not_converted", program="python-docx", reason=error) from error
    styles = document.styles.element
    if not spec.reference_docx:
        styles[:] = ours.findall(qn("w:docDefaults"))
    theirs = style_ids(document)
    taken = set(theirs.values())
    ids = {
        style.styleId: theirs.get(style.name_val.casefold()) or style.styleId + "Pls" * (style.styleId in taken)
        for style in ours.style_lst
    }
    for style in (style for style in ours.style_lst if style.name_val.casefold() not in theirs):
        style.styleId = ids[style.styleId]
        for link in style.xpath("w:basedOn | w:next"):
            link.val = ids.get(link.val, link.val)
        styles.append(style)
    return document


def style_ids(document: Document) -> dict[str, str]:
    """Word knows a style by its name, in any case. Its id may be anything, such as "a3" in a Chinese Word."""
    return {str(style.name_val).casefold(): style.styleId for style in document.styles.element.style_lst}


def _blank_a4() -> Document:
    document = docx.Document(io.BytesIO(run_pandoc("--print-default-data-file", "reference.docx")))
    document.element.body.get_or_add_sectPr()
    page = document.sections[-1]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    page.header_distance = page.footer_distance = Mm(12)
    page.gutter = Mm(0)
    page.footer.paragraphs[0].paragraph_format.element.append(parse_xml(_PAGE_NUMBER))
    settings = document.settings.element
    # Without this Word opens the file in compatibility mode.
    mode = '<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>'
    settings[:] = [parse_xml(f"<w:compat {nsdecls('w')}>{mode}</w:compat>")]
    return document
