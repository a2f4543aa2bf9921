"""Hands highlighted documents to the writer for the chosen format."""

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from ..files import Document
from ..pages.html import to_html
from ..pages.records import to_json
from ..pages.terminal import escape_controls, to_text


def write(documents: Iterator[Document], stream: IO[bytes], args: Namespace) -> None:
    """Write each document as it arrives, if the format allows that."""
    if args.format == "pdf":
        from ..pages.pdf import to_pdf

        stream.write(to_pdf(next(documents)))  # type: ignore[arg-type]
        return
    is_terminal = stream.isatty()
    for text in _as_text(documents, args, is_terminal):
        if is_terminal and args.format != "text":
            text = escape_controls(text)
        # A file name need not be valid Unicode.
        stream.write(text.encode("utf-8", "backslashreplace"))
        stream.flush()


def _as_text(documents: Iterator[Document], args: Namespace, is_terminal: bool) -> Iterable[str]:
    if args.format == "json":
        return map(to_json, documents)
    if args.format == "html":
        return [to_html(list(documents), query=args.query, only=args.only)]
    first_two = list(islice(documents, 2))
    documents = chain(first_two, documents)
    options = {"only": args.only, "titled": len(first_two) > 1 or len(args.files) > 1}
    if args.format == "markdown":
        from ..pages.markdown import to_markdown

        return (to_markdown(document, **options) for document in documents)
    color = _wants_color(is_terminal)
    return (to_text(document, color=color, **options) for document in documents)


def _wants_color(is_terminal: bool) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (is_terminal and os.environ.get("TERM") != "dumb")
