"""From paths to documents: finds files and hands each to the reader for its format."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from .document import Document, InputError, check_size
from .extras import needs_extra
from .jsonl import read_jsonl
from .text import decode

STDIN = "-"
FORMATS = {
    "text": (".txt", ".text"),
    "markdown": (".md", ".markdown"),
    "jsonl": (".jsonl", ".ndjson"),
    "html": (".html", ".htm", ".xhtml"),
    "pdf": (".pdf",),
    "docx": (".docx",),
}
_FORMAT_BY_SUFFIX = {suffix: name for name, suffixes in FORMATS.items() for suffix in suffixes}
# Hidden files, and the lock file that Word keeps beside an open document.
_SKIPPED_PREFIXES = (".", "~$")


def format_of(path: str) -> str:
    suffix = Path(path).suffix.lower()
    # A .json file is no prose. In a folder it is seldom a corpus either, so FORMATS lacks it.
    return "jsonl" if suffix == ".json" else _FORMAT_BY_SUFFIX.get(suffix, "text")


def find_files(path: str, suffixes: Iterable[str] = _FORMAT_BY_SUFFIX) -> list[str]:
    """The path itself or, for a folder, the files at any depth that have one of the suffixes."""
    if path == STDIN or not os.path.isdir(path):
        return [path]

    endings = tuple(suffixes)
    found: list[str] = []
    errors: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=errors.append):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        found += [
            os.path.join(folder, name)
            for name in names
            if name.lower().endswith(endings) and not name.startswith(_SKIPPED_PREFIXES)
        ]
    # A subfolder that cannot be listed is kept, so that reading it gives the reason.
    found += [error.filename for error in errors]
    if not found:
        raise InputError(f"the folder has no {', '.join(endings)} file", path)
    return sorted(found)


def read(
    path: str, *, format: str | None = None, encoding: str = "utf-8", text_field: str = "text"
) -> Iterator[Document | InputError]:
    """Read the documents in a file, or in standard input for "-".

    format: A key of FORMATS. By default the file's suffix decides.
    YIELDS: Each document, or in its place the error that says why it cannot be read.
    """
    format = format or format_of(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb") as stream:
            if format == "jsonl":
                yield from read_jsonl(path, stream, encoding=encoding, text_field=text_field)
            else:
                document = _read_document(path, stream, format, encoding)
                check_size(len(document.text))
                yield document
    except OSError as error:
        yield InputError(error.strerror or str(error), path)
    except (InputError, ImportError) as error:
        yield InputError(str(error), path)


def _read_document(name: str, stream: BinaryIO, format: str, encoding: str) -> Document:
    if format == "text":
        return Document(name=name, text=decode(stream, encoding))
    # Each of these readers brings a parser that the others do not need.
    with nullcontext() if format == "markdown" else needs_extra("files", format.upper()):
        reader = import_module(f".{format}", __package__)
    content = stream.read() if format in ("pdf", "docx") else decode(stream, encoding)
    return reader.parse(name, content)
