"""Rebuilds paragraphs from printed lines, which is all that a PDF records."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from .document import BlockKind

_BULLETS = "•◦▪▫■●○‣·∙\x7f\uf0a7\uf0b7"
_MARKER = re.compile(rf"[{_BULLETS}*–-]|\(?(\d{{1,3}}(\.\d+)*\.?|[a-zA-Z]\.|\w{{1,3}}\))|\[\d+\]")
_BULLET = re.compile(rf"[{_BULLETS}]\s*(?=\S)")
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]]*$")
_PAGE_NUMBER = re.compile(r"\W*(page )?(#|[ivx]+)( ?(of|/) ?#)?\W*")
_NUMBER = re.compile(r"\d+")
# Blocks that a paragraph may skip to go on in the next column: footnotes, captions.
_MAX_INTERRUPTIONS = 8


class Line(NamedTuple):
    """A printed line, or one table cell's part of it. Lengths are in points.

    first: The index of its first character on the page.
    size: Its font size.
    column: Its number in a table row, or None outside of tables.
    """

    text: str
    page: int
    first: int
    left: float
    right: float
    baseline: float
    size: float
    column: int | None


@dataclass
class Paragraph:
    kind: BlockKind
    lines: list[Line]


def find_cell_starts(words: list[str], gaps: list[float]) -> list[int]:
    """Which words of a line open another table cell, given the gaps between words in ems."""
    # Justified text has even gaps, though after punctuation they may be wider.
    odd_gap = max(1, 2 * min(gaps, default=0))
    starts = [
        i + 1
        for i, gap in enumerate(gaps)
        if gap > 2.5 or (gap > odd_gap and words[i][-1] not in ".,;:!?")
    ]
    return [i for i in starts if i > 1 or not _MARKER.fullmatch(words[0])]


def find_paragraphs(pages: list[list[Line]]) -> list[Paragraph]:
    """Group lines, in reading order, without running heads and page numbers."""
    lines = _without_furniture(pages)
    if not lines:
        return []
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    body_size = sizes.most_common(1)[0][0]
    steps = [_step(above, line) for above, line in pairwise(lines) if _is_below(above, line)]
    # Most lines follow one of the same paragraph, so a low quantile is the line spacing.
    spacing = min(sorted(steps)[len(steps) // 4], 2.2) if steps else 1.2

    paragraphs: list[Paragraph] = []
    current = None
    for i, line in enumerate(lines):
        if current is None or line.column is not None:
            current = None
        elif not _is_below(current.lines[-1], line):
            current = _interrupted_paragraph(paragraphs, line)
        elif not _goes_on(current, line, spacing, _right_margin(lines, i - 1)):
            current = None
        if current is None:
            current = _open_paragraph(line, body_size)
            paragraphs.append(current)
        else:
            current.lines.append(line)
    return paragraphs


def _without_furniture(pages: list[list[Line]]) -> list[Line]:
    """Drop top and bottom lines that are page numbers, or recur on other pages."""

    def pattern(line: Line) -> tuple[str, int]:
        return _NUMBER.sub("#", line.text.lower()), round(line.baseline / 4)

    edges = [line for page in pages if page for line in _edge_lines(page)]
    counts = Counter(map(pattern, edges))
    furniture = {
        line
        for line in edges
        if counts[pattern(line)] > 1 or _PAGE_NUMBER.fullmatch(pattern(line)[0])
    }
    lines = [line for page in pages for line in page]
    return [line for line in lines if line not in furniture] or lines


def _edge_lines(page: list[Line]) -> list[Line]:
    """The one or two rows at the top and at the foot that a gap sets off from the rest."""
    edges = []
    for sign in 1, -1:
        inwards = sorted(page, key=lambda line: sign * line.baseline)
        for n_lines, (outer, inner) in enumerate(pairwise(inwards), start=1):
            if abs(outer.baseline - inwards[0].baseline) > 1.6 * outer.size:
                break
            if abs(inner.baseline - outer.baseline) > 1.6 * outer.size:
                edges += inwards[:n_lines]
                break
    return list(dict.fromkeys(edges))


def _open_paragraph(line: Line, body_size: float) -> Paragraph:
    if line.column is not None:
        return Paragraph("cell" if line.column else "first_cell", [line])
    if bullet := _BULLET.match(line.text):
        rest = line._replace(text=line.text[bullet.end() :], first=line.first + bullet.end())
        return Paragraph("item", [rest])
    return Paragraph("heading" if line.size > 1.12 * body_size else "paragraph", [line])


def _step(above: Line, line: Line) -> float:
    return (above.baseline - line.baseline) / max(above.size, line.size)


def _is_below(above: Line, line: Line) -> bool:
    return line.page == above.page and _step(above, line) > 0.5


def _same_type(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.08 * one.size


def _right_margin(lines: list[Line], i: int) -> float:
    """Where the lines around this one, in its column, usually end."""
    line = lines[i]
    rights = [
        other.right
        for other in lines[max(i - 6, 0) : i + 7]
        if other.page == line.page and abs(other.left - line.left) < 4 * line.size
    ]
    # The upper quartile ignores short last lines, and a title that spans two columns.
    return median_low(sorted(rights)[len(rights) // 2 :] or [line.right])


def _goes_on(paragraph: Paragraph, line: Line, spacing: float, margin: float) -> bool:
    """Whether a line belongs to the paragraph right above it."""
    above = paragraph.lines[-1]
    if above.column is not None or _BULLET.match(line.text):
        return False
    if _step(above, line) > 1.25 * max(spacing, 1):
        return False
    first_word = line.text.split()[0]
    # A typesetter would have put the next word on the line above, had it been allowed to.
    character_width = (line.right - line.left) / len(line.text)
    had_room = margin - above.right > (len(first_word) + 6) * character_width
    if had_room and len(paragraph.lines) == 1 and paragraph.kind != "heading":
        return False
    if first_word[0].islower() and not _MARKER.fullmatch(first_word):
        return paragraph.kind != "heading" or _same_type(above, line)
    if had_room or not _same_type(above, line):
        return False
    if not _SENTENCE_END.search(above.text):
        return True
    is_indented = line.left - above.left > 0.5 * line.size and len(paragraph.lines) > 1
    return not is_indented and not _MARKER.fullmatch(first_word)


def _interrupted_paragraph(paragraphs: list[Paragraph], line: Line) -> Paragraph | None:
    """The paragraph whose unfinished sentence this line, atop a column or page, carries on."""
    if _BULLET.match(line.text):
        return None
    for paragraph in reversed(paragraphs[-_MAX_INTERRUPTIONS:]):
        last = paragraph.lines[-1]
        if _same_type(last, line) and last.column is None:
            is_full = last.right - last.left > 0.75 * (line.right - line.left)
            is_open = not _SENTENCE_END.search(last.text)
            carries_on = line.text[0].islower() or (is_full and paragraph.kind != "heading")
            return paragraph if is_open and carries_on else None
    return None
