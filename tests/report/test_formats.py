"""Word, LaTeX and PDF, opened with the programs that their readers use."""

import re
import subprocess
import zipfile

import docx
import pandas as pd
import pytest
from docx.shared import Mm
from support import FAST, HOSTILE, cli, make_table, only, program

import plsreport
from plsreport.report.formats import converters

SECRET = "TOPSECRET"
READS_A_FILE = [r"\input{secret.tex}", '#read("secret.tex")', "![x](secret.tex)", "^^5cinput secret", "`x`{=latex}"]
NAMES = [*HOSTILE, *READS_A_FILE, "%&_ // @a ~ --", "* x", "[1]"]


def run(name, *arguments, cwd):
    result = subprocess.run([program(name), *map(str, arguments)], cwd=cwd, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr
    return result.stdout


def squeezed(text):
    return re.sub(r"[\s\u200b]", "", text).replace("’", "'")


def pdf_text(path):
    return squeezed(run("pdftotext", "-raw", path, "-", cwd=path.parent))


@pytest.fixture(scope="module", params=["en", "zh"])
def written(request, tmp_path_factory):
    """English has the hostile names, and Chinese a chapter."""
    program("pandoc")
    lang, folder = request.param, tmp_path_factory.mktemp("formats") / "out"
    names = NAMES if lang == "en" else ["产量", "品质", "温度（℃）", "β 含量", "pH"]
    table = make_table(p=len(names) - 2, q=2).set_axis(names, axis=1)
    options = {"title": NAMES[-7] + NAMES[-8]} if lang == "en" else {"chapter": 3, "figure_format": "svg,pdf"}
    a = plsreport.analyze(table, y=names[:2], components=2, permutations=19, bootstrap=20)
    a.save(folder, lang=lang, format="md,docx,tex,pdf", **options, **FAST)
    (folder / "secret.tex").write_text(SECRET)
    return folder, lang, [squeezed(name) for name in names if "℃" not in name and "β" not in name]


def test_word(written, tmp_path):
    folder, lang, names = written
    markdown, document = (folder / "report.md").read_text(encoding="utf-8"), docx.Document(folder / "report.docx")
    body = document.element.body
    assert len(body.xpath("//m:oMathPara")) == markdown.count(r"\tag{") >= 22
    text = "".join(body.xpath("//w:t/text()"))
    assert all(name in squeezed(text) for name in names) and SECRET not in text
    assert not re.search(r"\\(frac|mathrm|tag|sum)", text + "".join(body.xpath("//m:t/text()")))

    fields = body.xpath("//w:instrText/text()")
    captions = [each for each in document.paragraphs if each.style.name.endswith("Caption")]
    assert (
        len(captions) == sum("SEQ" in field for field in fields) == len(re.findall('id="(?:table|figure)-', markdown))
    )
    assert captions[0].text.startswith("Table 1." if lang == "en" else "表3-1")
    targets = {field.split()[1] for field in fields if field.split()[0] == "REF"}
    assert len(targets) > 20 and targets <= set(body.xpath("//w:bookmarkStart/@w:name"))
    assert len(body.xpath("//w:tbl[w:tblPr/w:tblBorders]")) == len(body.xpath("//w:tblHeader")) > 8
    assert {"Heading 1", "Heading 2"} <= {each.style.name for each in document.paragraphs}
    styles = document.styles.element.xml
    assert all(font in styles for font in ("宋体", "黑体", "Times New Roman"))
    assert ('w:firstLineChars="200"' in styles) == (lang == "zh")

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "fodt", folder / "report.docx", cwd=tmp_path)
    formulas = re.findall(r"<annotation[^>]*>(.*?)</annotation>", (tmp_path / "report.fodt").read_text("utf-8"), re.S)
    assert len(formulas) == len(body.xpath("//m:oMath"))
    assert "<merror" not in (tmp_path / "report.fodt").read_text("utf-8")


def test_pdf(written):
    folder, lang, names = written
    text = pdf_text(folder / "report.pdf")
    assert all(name in text for name in names) and SECRET not in text
    assert ("Figure1." if lang == "en" else "图3-1") in text and r"\frac" not in text
    boxes = run("pdftotext", "-bbox", folder / "report.pdf", "-", cwd=folder)
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < 595.3 - 60


def test_latex_compiles_whole_and_in_parts(written, tmp_path):
    folder, lang, names = written
    for mode in (["-no-pdf"], []):
        log = run("xelatex", "-halt-on-error", *mode, f"-output-directory={tmp_path}", "report.tex", cwd=folder)
    assert not re.search(r"undefined|multiply|Overfull \\hbox \(\d\d", log)
    assert "Missing character" not in (tmp_path / "report.log").read_text("utf-8", errors="replace")
    text = pdf_text(tmp_path / "report.pdf")
    assert not [name for name in names if name not in text] and SECRET not in text
    assert ("Table1." if lang == "en" else "3-1") in text
    cited = set()
    for part in ("method", "results"):
        source = (folder / f"{part}.tex").read_text(encoding="utf-8")
        assert set(re.findall(r"\\ref\{(.*?)\}", source)) <= set(re.findall(r"\\label\{(.*?)\}", source))
        cited |= {key for keys in re.findall(r"\\citep\{(\w.*?)\}", source) for key in keys.split(",")}
    assert cited == set(re.findall(r"@\w+\{(\w+),", (folder / "references.bib").read_text(encoding="utf-8")))
    assert "efron1993" in cited and "martens2000" not in cited
    if lang == "en":
        thesis = r"\documentclass{book}\usepackage{amsmath,amssymb,array,booktabs,graphicx,longtable}"
        (tmp_path / "thesis.tex").write_text(thesis + r"\begin{document}\input{results}\input{method}\end{document}")
        run(
            "xelatex", "-halt-on-error", "-no-pdf", f"-output-directory={tmp_path}", tmp_path / "thesis.tex", cwd=folder
        )


def test_the_bundle_verifies_with_its_chapter_and_vector_figures(written):
    folder, lang, _ = written
    assert plsreport.verify(folder)
    index = pd.read_excel(only(folder, "*.xlsx"), "Charts_Index", engine="openpyxl")
    assert index["figure"][0] == (1 if lang == "en" else "3-1")
    assert len(list(folder.glob("*.svg"))) == len(list(folder.glob("[01]*.pdf"))) == (lang == "zh") * len(index)


def test_a_university_s_styles_are_taken_and_its_text_is_not(table, tmp_path, monkeypatch):
    program("pandoc")
    theirs = docx.Document()
    theirs.add_paragraph(SECRET)
    theirs.styles["Heading 1"].font.name = "Garamond"
    theirs.styles["Heading 1"].style_id, theirs.styles["Caption"].style_id = "1", "a5"
    theirs.sections[0].left_margin = Mm(40)
    theirs.save(tmp_path / "school.docx")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    a = plsreport.analyze(table, y="y1", cv="none", components=1)
    first, second = (a.save(tmp_path / name, reference_docx=tmp_path / "school.docx", **FAST) for name in "ab")
    assert (first / "report.docx").read_bytes() == (second / "report.docx").read_bytes()
    ours = docx.Document(first / "report.docx")
    assert (ours.paragraphs[1].style.style_id, ours.paragraphs[1].style.font.name) == ("1", "Garamond")
    assert ours.styles["Table Caption"].base_style.style_id == "a5"
    assert round(ours.sections[0].left_margin.mm) == 40
    with zipfile.ZipFile(first / "report.docx") as parts:
        assert not any(
            word.encode() in parts.read(name) for name in parts.namelist() for word in (SECRET, str(tmp_path))
        )
    with pytest.raises(plsreport.InputError, match="save it as a Word Document"):
        a.save(tmp_path / "c", reference_docx=first / "report.md")


def test_a_missing_or_old_pandoc_is_reported_before_the_data_are_read(tmp_path, monkeypatch):
    result = cli("run", "absent.csv", "--y", "y", "--format", "docx", env={"PATH": str(tmp_path)})
    assert (result.returncode, "pandoc" in result.stderr, "install" in result.stderr) == (2, True, True)
    monkeypatch.setattr(converters.shutil, "which", lambda name: name)
    monkeypatch.setattr(converters, "_version_of", lambda path: (2, 17, 1))
    monkeypatch.setattr(converters.sys, "platform", "win32")
    with pytest.raises(plsreport.InputError, match=r"has 2\.17\.1.*winget install"):
        plsreport.analyze("absent.csv", y="y", format="tex")
