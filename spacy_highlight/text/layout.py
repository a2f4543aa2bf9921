"""Find the blocks of plain text: paragraphs, headings, list items and table cells.

A line break may end a block or merely wrap it. When that is unclear it counts as a wrap, because
a sentence cut in two can lose its meaning, and the reader still finds the sentences in a block.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from spacy.lang.en.stop_words import STOP_WORDS

_LINE = re.compile(r"([^\r\n\f\x85\u2028\u2029]*)(?:\r*\n|[\r\f\x85\u2028\u2029]|$)")
_MARKER = re.compile(r"(?:[-*+•‣◦▪●–]|\d{1,3}[.)]|\(?[a-z]\)|\(\d{1,2}\))\s+(?=\S)")
# "LONDON, England (CNN) -- ", "(Reuters) - ", "PARIS, Texas — "
_DATELINE = re.compile(
    r"(?:[A-Z][\w.,'’ -]{0,40})?\([A-Z][\w. ]{1,24}\)\s*(?:--?|[–—])\s+(?=[\"“A-Z])"
    r"|(?:[A-Z][a-z]+,? ){0,3}\([A-Z]{2,4}\)(?=[\"“A-Z])"
    r"|[A-Z]{3,}(?: [A-Z]+)?, [A-Z][\w. ]{1,20} (?:--|[–—]) (?=[\"“A-Z])"
)
_HEADING = re.compile(r"#{1,6}\s+")
_RULE = re.compile(r"[-=_*~]{3,}$")
_FENCE = re.compile(r"(`{3,})[^`]*$|(~{3,})[^~]*$")
_FINISHED = re.compile(r"[.!?…。！？][\"'”’»)\]]*$")
_UNFINISHED = re.compile(
    r"(?:[,;(-]|\b(?:an?|the|of|in|on|at|to|by|for|from|with|and|or|that|if|not|is|are|was|were))$"
)
_MAX_TITLE_WORDS = 20
_MAX_TITLE_BLOCKS = 4


@dataclass(slots=True)
class Block:
    start: int
    end: int
    is_item: bool = False


def find_blocks(text: str) -> list[Block]:
    """The prose of a text, in order. Its title, dateline, list markers and code are left out."""
    blocks = [block for lines in _paragraphs(text) for block in _split_paragraph(text, lines)]
    for i, block in enumerate(blocks[: _MAX_TITLE_BLOCKS + 1]):
        if not _is_title(text, block):
            # Leaving the title unread gives a text the same highlights with and without it.
            if any(is_finished(text[b.start : b.end]) for b in blocks[i:]):
                del blocks[:i]
            break
    if blocks and (dateline := _DATELINE.match(text, blocks[0].start, blocks[0].end)):
        blocks[0].start = dateline.end()
    return blocks


def is_finished(text: str) -> bool:
    return bool(_FINISHED.search(text[-8:]))


def _is_title(text: str, block: Block) -> bool:
    content = text[block.start : block.end]
    return not (
        block.is_item
        or len(content.split()) > _MAX_TITLE_WORDS
        or is_finished(content)
        or content.endswith(":")
        or _UNFINISHED.search(content)
        or re.search(r"[a-z]{3}[.!?]\s", content)
    )


def _paragraphs(text: str) -> Iterator[list[Block]]:
    """The stripped lines of each run of lines with no blank one among them."""
    lines: list[Block] = []
    fence = ""
    for match in _LINE.finditer(text):
        line = match[1].lstrip("\ufeff").lstrip()
        start = match.end(1) - len(line)
        line = line.rstrip()
        if fence:
            fence = "" if line.startswith(fence) else fence
            continue
        opening, heading = _FENCE.match(line), _HEADING.match(line)
        if line and not (opening or heading or _RULE.match(line)):
            lines.append(Block(start, start + len(line)))
            continue
        if lines:
            yield lines
            lines = []
        if opening:
            fence = opening[1] or opening[2]
        elif heading:
            yield [Block(start + heading.end(), start + len(line))]
    if lines:
        yield lines


def _split_paragraph(text: str, lines: list[Block]) -> list[Block]:
    contents = [text[line.start : line.end] for line in lines]
    if len(lines) > 1 and any(all(mark in line for line in contents) for mark in "|\t"):
        cells = re.compile(r"[^|\s](?:[^|\t\r\n]*[^|\s])?")
        return [Block(*cell.span()) for cell in cells.finditer(text, lines[0].start, lines[-1].end)]
    markers = [_MARKER.match(line) for line in contents]
    is_list = sum(map(bool, markers)) > 1
    width = max(map(len, contents))
    is_prose = is_finished(contents[-1]) or any(line[0].islower() for line in contents[1:])
    wraps = [False, *(_wraps(*pair, width, is_prose) for pair in pairwise(contents))]
    blocks: list[Block] = []
    for line, marker, is_wrapped in zip(lines, markers, wraps, strict=True):
        # A lone dash or number may open a line only because the wrap fell there.
        if marker and (is_list or not is_wrapped):
            blocks.append(Block(line.start + marker.end(), line.end, is_item=True))
        elif is_wrapped:
            blocks[-1].end = line.end
        else:
            blocks.append(line)
    return blocks


def _wraps(line: str, following: str, width: int, is_prose: bool) -> bool:
    word = following.split(maxsplit=1)[0]
    is_full = len(line) + 1 + len(word) > 0.8 * width
    if is_finished(line) or line.endswith(":"):
        return is_full
    if word[0].islower() or _UNFINISHED.search(line[-8:]):
        return True
    opens_sentence = word.istitle() and len(word) > 1 and word.lower() in STOP_WORDS
    return is_full and is_prose and not opens_sentence
