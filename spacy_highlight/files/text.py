"""Bytes to text."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from .document import MAX_CHARACTERS, InputError, check_size

BYTE_ORDER_MARK = "\ufeff"

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def decode(stream: BinaryIO, encoding: str) -> str:
    """Read a whole text, with its line endings as they are."""
    with open_text(stream, encoding) as file:
        text = file.read(MAX_CHARACTERS + 2).removeprefix(BYTE_ORDER_MARK)
    check_text(text, encoding)
    return text


@contextmanager
def open_text(stream: BinaryIO, encoding: str) -> Iterator[TextIO]:
    """Decode a stream. Bad bytes are kept for check_text, so that they spoil one line at most."""
    file = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
    try:
        yield file
    except UnicodeError:
        raise _undecodable(encoding) from None
    finally:
        file.detach()


def check_text(text: str, encoding: str) -> None:
    """Refuse what is binary, wrongly decoded or too long."""
    if "\0" in text:
        raise InputError(
            f"holds NUL bytes, so it is a binary file or not {encoding} text; "
            "for text, name its encoding, as in --encoding utf-16"
        )
    if _SURROGATE.search(text):
        raise _undecodable(encoding)
    check_size(len(text))


def _undecodable(encoding: str) -> InputError:
    return InputError(f"not valid {encoding} text; name its encoding, as in --encoding cp1252")
