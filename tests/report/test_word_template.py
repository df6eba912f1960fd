"""What the Word report takes from a university's template, and what it must not."""

import io
import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm
from PIL import Image, PngImagePlugin
from support import FAST, make_table, program

import plsreport

SECRET = "TOPSECRET"


def picture(mark):
    text, file = PngImagePlugin.PngInfo(), io.BytesIO()
    text.add_text("Title", mark)
    Image.new("RGB", (20, 20), "red").save(file, "png", pnginfo=text)
    return file


def attach(owner, kind, name, content_type, content):
    part = Part(PackURI(name), content_type, content.encode(), owner.package)
    owner.relate_to(part, kind)
    return part


def finished_thesis():
    """Two sections and a logo, with SECRET wherever a document can hold it."""
    thesis = docx.Document()
    main, package = thesis.part, thesis.part.package
    thesis.sections[0].header.paragraphs[0].add_run("Our University").add_picture(picture("the logo"))
    thesis.sections[0].footer.paragraphs[0].text = "Our Faculty"
    thesis.sections[0].left_margin = Mm(40)
    thesis.add_comment(thesis.add_paragraph(SECRET).runs, SECRET, author=SECRET)
    thesis.add_picture(picture(SECRET))
    chapter = thesis.add_section()
    chapter.left_margin = Mm(20)
    chapter.footer.is_linked_to_previous = False
    chapter.footer.paragraphs[0].text = f"Chapter 1: {SECRET}"

    main.relate_to(f"https://example.org/{SECRET}", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    main.relate_to(f"file:///{SECRET}.png", RELATIONSHIP_TYPE.IMAGE, is_external=True)
    attach(main, RELATIONSHIP_TYPE.OLE_OBJECT, "/word/embeddings/oleObject1.bin", CONTENT_TYPE.OFC_OLE_OBJECT, SECRET)
    attach(main, RELATIONSHIP_TYPE.CHART, "/word/charts/chart1.xml", CONTENT_TYPE.DML_CHART, f"<a>{SECRET}</a>")
    note = f'<w:footnote w:id="2"><w:p><w:r><w:t>{SECRET}</w:t></w:r></w:p></w:footnote>'
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    footnotes = attach(main, RELATIONSHIP_TYPE.FOOTNOTES, "/word/footnotes.xml", CONTENT_TYPE.WML_FOOTNOTES, notes)
    footnotes.rels.get_or_add_ext_rel(RELATIONSHIP_TYPE.HYPERLINK, f"https://example.org/{SECRET}")
    variables = f'<w:docVars {nsdecls("w")}><w:docVar w:name="library" w:val="{SECRET}"/></w:docVars>'
    thesis.settings.element.append(parse_xml(variables))
    kind = RELATIONSHIP_TYPE.SETTINGS.replace("settings", "attachedTemplate")
    link = main._settings_part.relate_to(f"file:///{SECRET}.dotx", kind, is_external=True)
    thesis.settings.element.append(parse_xml(f'<w:attachedTemplate {nsdecls("w", "r")} r:id="{link}"/>'))

    thesis.core_properties.author = thesis.core_properties.subject = SECRET
    package.part_related_by(RELATIONSHIP_TYPE.THUMBNAIL)._blob = SECRET.encode()
    extended = package.part_related_by(RELATIONSHIP_TYPE.EXTENDED_PROPERTIES)
    extended._blob = extended.blob.replace(b"<Company/>", f"<Company>{SECRET}</Company>".encode())
    custom = (
        '<Properties xmlns="http://schemas.openxmlformats.org/officeDocument/2006/custom-properties" '
        'xmlns:vt="http://schemas.openxmlformats.org/officeDocument/2006/docPropsVTypes">'
        f'<property pid="2" name="Student"><vt:lpwstr>{SECRET}</vt:lpwstr></property></Properties>'
    )
    part = Part(PackURI("/docProps/custom.xml"), CONTENT_TYPE.OFC_CUSTOM_PROPERTIES, custom.encode(), package)
    package.relate_to(part, RELATIONSHIP_TYPE.CUSTOM_PROPERTIES)
    return thesis


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    program("pandoc")
    folder = tmp_path_factory.mktemp("thesis")
    finished_thesis().save(folder / "thesis.docx")
    analysis = plsreport.analyze(make_table(), y="y1", cv="none", components=1)
    return analysis.save(folder / "out", reference_docx=folder / "thesis.docx", **FAST) / "report.docx"


def test_nothing_of_the_template_s_body_or_properties_is_stored(report):
    with zipfile.ZipFile(report) as parts:
        assert [name for name in parts.namelist() if SECRET.encode() in parts.read(name)] == []


def test_the_first_section_s_page_stays_with_its_header_logo_and_footer(report):
    (page,) = docx.Document(report).sections
    assert round(page.left_margin.mm) == 40
    assert (page.header.paragraphs[0].text, page.footer.paragraphs[0].text) == ("Our University", "Our Faculty")
    (logo,) = page.header.part.related_parts.values()
    assert b"the logo" in logo.blob
