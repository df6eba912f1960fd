"""A user's Word template, emptied. It is often someone's finished thesis, and pandoc would copy much of it."""

from pathlib import Path

import docx
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE as PART

_LOOKS = (PART.STYLES, PART.NUMBERING, PART.THEME, PART.FONT_TABLE, PART.WEB_SETTINGS)
# Pandoc takes no note's text from these, but would take the files and addresses that they link to.
_KEPT_WITHOUT_LINKS = (PART.SETTINGS, PART.FOOTNOTES)


def emptied_template(path: Path) -> Document:
    """The styles and settings, and the first section's page layout, headers and footers."""
    document = docx.Document(str(path))
    body = document.element.body
    body[:] = document.element.sectPr_lst[:1]
    page_parts = body.xpath(".//@r:id")
    for key, link in list(document.part.rels.items()):
        if link.reltype in _KEPT_WITHOUT_LINKS:
            link.target_part.rels.clear()
        elif link.reltype not in _LOOKS and key not in page_parts:
            del document.part.rels[key]
    settings = document.settings.element
    for setting in settings.xpath("w:docVars | w:mailMerge | *[@r:id]"):
        settings.remove(setting)
    package_links = document.part.package.rels
    for key in [key for key, link in package_links.items() if link.reltype != PART.OFFICE_DOCUMENT]:
        del package_links[key]  # the document's properties and its thumbnail
    return document
