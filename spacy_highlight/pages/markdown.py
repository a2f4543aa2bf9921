"""Markdown with <mark> elements."""

import re

from ..files import Document
from ..files.markdown import MarkdownDocument
from .marks import highlights_by_block, mark_ranges, quote

_MARK = "<mark>{}</mark>".format
# What would make a tag, a link or an image out of text that was not written as Markdown.
_ACTIVE = re.compile(r"<(?=[A-Za-z/!?]|\Z)|(?<=\])[(:]")


def to_markdown(document: Document, *, only: bool = False, titled: bool = False) -> str:
    """The source with marks added and nothing else changed; or only a list of the highlights."""
    if only:
        text = "".join(f"- {_escape(quote(document, h))}\n" for h in document.highlights)
    elif isinstance(document, MarkdownDocument):
        text = mark_ranges(document.source, document.markable_ranges(), _MARK)
    elif document.layout:
        text = _from_blocks(document)
    else:
        text = mark_ranges(document.text, [h[:2] for h in document.highlights], _MARK, _escape)
    return f"# {_escape(str(document.id))}\n\n{text.rstrip()}\n\n" if titled else text


def _from_blocks(document: Document) -> str:
    blocks = []
    for (kind, start, end), highlights in highlights_by_block(document):
        text = document.text[start:end]
        if kind == "code":
            fence = "```" + max(re.findall("`+", text), default="")
            blocks.append(f"{fence}\n{text}\n{fence}\n")
        elif text:
            marked = mark_ranges(text, [h[:2] for h in highlights], _MARK, _escape)
            blocks.append(f"## {marked}\n" if kind == "heading" else f"{marked}\n")
    return "\n".join(blocks)


def _escape(text: str) -> str:
    return _ACTIVE.sub(lambda match: f"&#{ord(match[0])};", text)
