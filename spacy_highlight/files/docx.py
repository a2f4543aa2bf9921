"""DOCX: the body of a Word document, read as if its tracked changes were accepted."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import BadZipFile

import docx
from docx.oxml.ns import qn
from lxml import etree

from .document import BlockKind, Document, InputError, join_blocks

_PARAGRAPH, _CELL, _TEXT = qn("w:p"), qn("w:tc"), qn("w:t")
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_UNSEEN = (
    qn("w:del"),
    qn("w:moveFrom"),
    qn("w:tabs"),
    # A second copy of each text box, for old versions of Word.
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_STYLES: dict[BlockKind, re.Pattern[str]] = {
    "heading": re.compile(r"heading|title|subtitle", re.I),
    "item": re.compile(r"list (bullet|number)", re.I),
    "code": re.compile(r".*(\bcode\b|preformatted|verbatim|macro)", re.I),
}


def parse(name: str, content: bytes) -> Document:
    try:
        file = docx.Document(io.BytesIO(content))
    except (BadZipFile, KeyError, ValueError, etree.XMLSyntaxError):
        raise InputError("not a Word document, or damaged, or protected by a password") from None
    kinds = {
        style.style_id: kind
        for style in file.styles
        for kind, pattern in _STYLES.items()
        if pattern.match(style.name or "")
    }
    body = file.element.body
    etree.strip_elements(body, *_UNSEEN)
    for hidden in body.xpath(".//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]"):
        hidden.clear()
    text, layout = join_blocks(_read_blocks(body, kinds))
    return Document(name=name, text=text, layout=layout)


def _read_blocks(body: Any, kinds: dict[str, BlockKind]) -> Iterator[tuple[BlockKind, str]]:
    # Paragraph.text would skip tracked insertions, and Document.paragraphs content controls.
    for paragraph in body.iter(_PARAGRAPH):
        text = "".join(
            _CHARACTERS.get(node.tag) or node.text or ""
            for node in paragraph.iter(_TEXT, *_CHARACTERS)
            if next(node.iterancestors(_PARAGRAPH)) is paragraph
        )
        kind = kinds.get(paragraph.style, "paragraph")
        parent = paragraph.getparent()
        if kind == "code":
            yield kind, text
        elif parent.tag == _CELL and parent.find(_PARAGRAPH) is paragraph:
            yield "first_cell" if parent.getparent().find(_CELL) is parent else "cell", text.strip()
        elif text.strip():
            is_numbered = paragraph.pPr is not None and paragraph.pPr.numPr is not None
            if parent.tag == _CELL:
                kind = "cell"
            elif kind == "paragraph" and is_numbered:
                kind = "item"
            yield kind, text.strip()
