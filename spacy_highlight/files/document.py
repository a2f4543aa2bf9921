"""What readers give to the pipeline, and what the pipeline gives to writers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc

MAX_CHARACTERS = 10_000_000
BLOCK_SEPARATOR = "\n\n"
ITEM_PREFIX = "- "

BlockKind = Literal["paragraph", "heading", "item", "first_cell", "cell", "code"]

_BLANK_LINE = re.compile(r"\r?\n[ \t]*\r?\n")


class InputError(ValueError):
    """A file or a record cannot be highlighted."""

    def __init__(self, reason: str, name: str = "") -> None:
        super().__init__(f"{name}: {reason}" if name else reason)
        self.reason = reason


class Block(NamedTuple):
    kind: BlockKind
    start: int
    end: int


class Highlight(NamedTuple):
    start: int
    end: int
    score: float
    rank: int


@dataclass(kw_only=True)
class Document:
    """One text with its structure and, once they are chosen, its highlights.

    name: What messages and pages call it: a path, or `path:line` for a record.
    text: The text without markup. Blocks and highlights hold character offsets into it.
    layout: Its blocks, if the file marks any. Plain text has none.
    fields: A record's other fields.
    """

    name: str
    text: str
    layout: list[Block] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    highlights: list[Highlight] = field(default_factory=list)

    @property
    def id(self) -> Any:
        return self.fields.get("id", self.name)

    @property
    def blocks(self) -> list[Block]:
        """The layout, or else the paragraphs of a plain text."""
        if self.layout:
            return self.layout
        gaps = list(_BLANK_LINE.finditer(self.text))
        starts = [0, *(gap.end() for gap in gaps)]
        ends = [*(gap.start() for gap in gaps), len(self.text)]
        return [Block("paragraph", start, end) for start, end in zip(starts, ends, strict=True)]

    @property
    def prose(self) -> str:
        """What the pipeline reads: the text with its code blanked out, so offsets agree."""
        if not self.layout:
            return self.text
        return BLOCK_SEPARATOR.join(
            "\n" * (end - start) if kind == "code" else self.text[start:end]
            for kind, start, end in self.layout
        )

    def in_source(self) -> tuple[str, list[Highlight]]:
        """The text to give back to the user, and the highlights with offsets into it."""
        return self.text, self.highlights


def join_blocks(blocks: Iterable[tuple[BlockKind, str]]) -> tuple[str, list[Block]]:
    """Lay blocks out as one text, with a blank line between them, which no highlight crosses."""
    texts, layout = [], []
    start = 0
    for kind, text in blocks:
        texts.append(ITEM_PREFIX + text if kind == "item" else text)
        layout.append(Block(kind, start, start + len(texts[-1])))
        start = layout[-1].end + len(BLOCK_SEPARATOR)
    return BLOCK_SEPARATOR.join(texts), layout


def check_size(n_characters: int) -> None:
    if n_characters > MAX_CHARACTERS:
        raise InputError(f"longer than the limit of {MAX_CHARACTERS:,} characters; split it up")


def highlights_of(doc: "Doc") -> list[Highlight]:
    """A Doc's highlights in text order. Spans set by hand rank in the order given."""
    if "highlights" not in doc.spans:
        raise ValueError(
            'The Doc has no spans["highlights"]. Process it with a pipeline that has the '
            '"subsentence_highlighter" component.'
        )
    spans = doc.spans["highlights"]
    scores = spans.attrs.get("scores", [1.0] * len(spans))
    ranks = spans.attrs.get("ranks", range(len(spans)))
    return sorted(
        Highlight(span.start_char, span.end_char, float(score), int(rank))
        for span, score, rank in zip(spans, scores, ranks, strict=True)
    )
