"""PDF: prose from the text layer, each line of it traced to its place on the page."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from .document import Document, InputError, check_size, join_blocks
from .pdf_layout import Line, find_cell_starts, find_paragraphs

# PDFium gives this for a hyphen at the end of a line, and no line break after it.
_LINE_END_HYPHEN = "\x02"
_LINE = re.compile(r"[^\r\n\x02]+\x02?")
_WORD = re.compile(r"\S+")
_COMPOUND = re.compile(r"\b(?=(\w+-\w+))")
_EDGE_WORD = re.compile(r"\w*")
_CONTROL_TO_SPACE = dict.fromkeys([0, 1, *range(3, 10), 11, 12, *range(14, 32)], " ")


class Run(NamedTuple):
    """text[start:end] is printed on one line, on this page from its character `first`."""

    start: int
    end: int
    page: int
    first: int


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def turned(self, turns: int) -> "_Box":
        """The box after this many anticlockwise quarter turns of the page."""
        if not turns:
            return self
        return _Box(-self.top, self.left, -self.bottom, self.right).turned(turns - 1)


@dataclass(kw_only=True)
class PdfDocument(Document):
    content: bytes
    runs: list[Run]


def parse(name: str, content: bytes) -> PdfDocument:
    pages = []
    n_characters = 0
    try:
        with pdfium.PdfDocument(content) as pdf:
            for number, page in enumerate(pdf):
                pages.append(list(_read_lines(page.get_textpage(), number)))
                page.close()
                n_characters += sum(len(line.text) for line in pages[-1])
                check_size(n_characters)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError("the PDF is protected by a password") from None
        raise InputError("not a PDF, or a damaged one") from None
    paragraphs = find_paragraphs(pages)
    if not paragraphs:
        raise InputError("the PDF has no text, so it may be a scan; run OCR on it first")

    lines = [line for page in pages for line in page]
    compounds = {
        compound.lower()
        for line in lines
        if "-" in line.text
        for compound in _COMPOUND.findall(line.text)
    }
    unwrapped = [list(_unwrap(paragraph.lines, compounds)) for paragraph in paragraphs]
    text, layout = join_blocks(
        (paragraph.kind, "".join(pieces))
        for paragraph, pieces in zip(paragraphs, unwrapped, strict=True)
    )
    runs = []
    for block, paragraph, pieces in zip(layout, paragraphs, unwrapped, strict=True):
        start = block.end - sum(map(len, pieces))
        for line, piece in zip(paragraph.lines, pieces, strict=True):
            runs.append(Run(start, start + len(line.text), line.page, line.first))
            start += len(piece)
    return PdfDocument(name=name, text=text, layout=layout, content=content, runs=runs)


def _unwrap(lines: list[Line], compounds: set[str]) -> Iterator[str]:
    """Each line with what joins it to the next: a space, or nothing after a hyphen."""
    for line, following in pairwise(lines):
        if not (line.text.endswith(("-", "\xad")) and line.text[-2:-1].isalnum()):
            yield line.text + " "
            continue
        head = _EDGE_WORD.findall(line.text[-2::-1])[0][::-1]
        tail = _EDGE_WORD.findall(following.text)[0]
        is_split_word = head.isalpha() and tail.islower()
        # A hyphen belongs to the word if the document also has it inside a line.
        yield (
            line.text[:-1]
            if is_split_word and f"{head}-{tail}".lower() not in compounds
            else line.text
        )
    yield lines[-1].text


def _read_lines(page: pdfium.PdfTextPage, number: int) -> Iterator[Line]:
    # Unlike get_text_range(), this keeps one character for each of PDFium's indices.
    handle = page.raw
    codes = [raw.FPDFText_GetUnicode(handle, i) for i in range(page.count_chars())]
    text = "".join([chr(code) if code < 0x110000 else " " for code in codes])
    text = text.translate(_CONTROL_TO_SPACE)
    for printed in _LINE.finditer(text):
        words = [word.span() for word in _WORD.finditer(text, *printed.span())]
        if not words:
            continue
        # Any one word may be a symbol, a footnote mark or smaller code, so three have a vote.
        samples = [_type_of(handle, words[len(words) * i // 4][0]) for i in (1, 2, 3)]
        size, baseline, turns = sorted(samples)[1]
        lefts = [_upright_box(handle, start, turns).left for start, _ in words]
        rights = [_upright_box(handle, end - 1, turns).right for _, end in words]
        gaps = [(left - right) / size for right, left in zip(rights, lefts[1:], strict=False)]
        cuts = find_cell_starts([text[start:end] for start, end in words], gaps)
        for column, (first, stop) in enumerate(pairwise([0, *cuts, len(words)])):
            units = text[words[first][0] : words[stop - 1][1]].replace(_LINE_END_HYPHEN, "-")
            yield Line(
                # PDFium counts in UTF-16, so a character may come in two halves.
                text=units.encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
                page=number,
                first=words[first][0],
                left=lefts[first],
                right=rights[stop - 1],
                baseline=baseline,
                size=size,
                column=column if cuts else None,
            )


def _type_of(page: ctypes.c_void_p, index: int) -> tuple[float, float, int]:
    """A character's font size and baseline, and the quarter turns that set it upright."""
    turns = round(raw.FPDFText_GetCharAngle(page, index) / (math.pi / 2)) % 4
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(page, index, matrix)
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
    box = _upright_box(page, index, turns)
    # Bitmap fonts state a size that says nothing about their glyphs.
    if size < (box.top - box.bottom) / 3:
        size = box.top - box.bottom
    return max(size, 1), _Box(x.value, y.value, x.value, y.value).turned(turns).bottom, turns


def _upright_box(page: ctypes.c_void_p, index: int, turns: int) -> _Box:
    rect = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(page, index, rect)
    return _Box(rect.left, rect.bottom, rect.right, rect.top).turned(turns)
