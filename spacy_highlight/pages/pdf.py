"""The user's own PDF, with highlight annotations added."""

import ctypes
import io
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

import pypdfium2 as pdfium
from pypdfium2 import raw

from ..files import Highlight
from ..files.pdf import PdfDocument

_STRONGEST, _WEAKEST = (255, 214, 51), (255, 241, 168)

Box = tuple[float, float, float, float]


def to_pdf(document: PdfDocument) -> bytes:
    """Add one annotation per highlight and page, with a rectangle for each line."""
    pages: dict[int, dict[Highlight, list[range]]] = defaultdict(lambda: defaultdict(list))
    for highlight in document.highlights:
        for number, characters in _printed_ranges(document, highlight):
            pages[number][highlight].append(characters)
    last_rank = max((highlight.rank for highlight in document.highlights), default=0)
    output = io.BytesIO()
    with pdfium.PdfDocument(document.content) as pdf:
        for number, highlights in pages.items():
            page = pdf[number]
            text_page = page.get_textpage()
            for highlight, lines in highlights.items():
                boxes = [_line_box(text_page, characters) for characters in lines]
                _annotate(page, boxes, weakness=highlight.rank / max(last_rank, 1))
            page.close()
        pdf.save(output)
    return output.getvalue()


def _printed_ranges(document: PdfDocument, highlight: Highlight) -> Iterator[tuple[int, range]]:
    """For each line of a highlight, the page and the indices of its characters there."""
    runs = document.runs
    first = max(bisect_right(runs, highlight.start, key=lambda run: run.start) - 1, 0)
    stop = bisect_right(runs, highlight.end - 1, key=lambda run: run.start)
    for run in runs[first:stop]:
        start, end = (
            run.first + len(document.text[run.start : offset].encode("utf-16-le")) // 2
            for offset in (highlight.start, min(highlight.end, run.end))
        )
        if start < end:
            yield run.page, range(start, end)


def _line_box(page: pdfium.PdfTextPage, characters: range) -> Box:
    return _union([page.get_charbox(i, loose=True) for i in (characters[0], characters[-1])])


def _union(boxes: list[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _annotate(page: pdfium.PdfPage, boxes: list[Box], *, weakness: float) -> None:
    annotation = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_HIGHLIGHT)
    colour = [round(a + (b - a) * weakness) for a, b in zip(_STRONGEST, _WEAKEST, strict=True)]
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *colour, 255)
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT)
    for left, bottom, right, top in boxes:
        corners = raw.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
        raw.FPDFAnnot_AppendAttachmentPoints(annotation, ctypes.byref(corners))
    left, bottom, right, top = _union(boxes)
    raw.FPDFAnnot_SetRect(annotation, ctypes.byref(raw.FS_RECTF(left, top, right, bottom)))
    raw.FPDFPage_CloseAnnot(annotation)
