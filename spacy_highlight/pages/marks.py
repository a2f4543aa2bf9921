"""Puts marks around ranges of a text."""

from collections.abc import Callable, Iterable, Iterator

from ..files import Document, Highlight
from ..files.document import Block


def mark_ranges(
    text: str,
    ranges: Iterable[tuple[int, int]],
    mark: Callable[[str], str],
    escape: Callable[[str], str] = str,
) -> str:
    """Escape the whole text, and apply `mark` to each range. Ranges are sorted and disjoint."""
    parts: list[str] = []
    cursor = 0
    for start, end in ranges:
        parts += escape(text[cursor:start]), mark(escape(text[start:end]))
        cursor = end
    return "".join(parts) + escape(text[cursor:])


def highlights_by_block(document: Document) -> Iterator[tuple[Block, list[Highlight]]]:
    """Each block with the highlights in it, cut to it and with offsets from its start."""
    highlights = document.highlights
    first = 0
    for block in document.blocks:
        while first < len(highlights) and highlights[first].end <= block.start:
            first += 1
        stop = first
        while stop < len(highlights) and highlights[stop].start < block.end:
            stop += 1
        yield (
            block,
            [
                highlight._replace(
                    start=max(highlight.start, block.start) - block.start,
                    end=min(highlight.end, block.end) - block.start,
                )
                for highlight in highlights[first:stop]
            ],
        )


def quote(document: Document, highlight: Highlight) -> str:
    """A highlight's words on one line."""
    return " ".join(document.text[highlight.start : highlight.end].split())
