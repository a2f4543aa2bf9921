"""Text for a terminal or a pipe."""

import re

from ..files import Document
from .marks import mark_ranges, quote

_BLACK_ON_YELLOW, _BOLD, _RESET = "\x1b[30;103m", "\x1b[1m", "\x1b[0m"
# Control characters, but for tabs and line endings, and those that reorder text.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
_LINE = re.compile(r"[^\r\n]+")


def escape_controls(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def to_text(
    document: Document, *, color: bool = False, only: bool = False, titled: bool = False
) -> str:
    """The text with its highlights in colour or else in [[brackets]]; or only those, one a line."""
    if only:
        text = escape_controls("".join(f"{quote(document, h)}\n" for h in document.highlights))
    else:
        source, highlights = document.in_source()
        ranges = [(highlight.start, highlight.end) for highlight in highlights]
        text = mark_ranges(source, ranges, _colour if color else "[[{}]]".format, escape_controls)
        if text and not text.endswith("\n"):
            text += "\n"
    if not titled:
        return text
    title = escape_controls(f"==> {document.id} <==")
    return f"{_BOLD}{title}{_RESET}\n{text}\n" if color else f"{title}\n{text}\n"


def _colour(text: str) -> str:
    # Line by line, because pagers reset colours at each line's end.
    return _LINE.sub(rf"{_BLACK_ON_YELLOW}\g<0>{_RESET}", text)
