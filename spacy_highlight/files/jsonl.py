"""JSON Lines: one document per record."""

import json
from collections.abc import Generator, Iterator
from typing import Any, BinaryIO

from .document import Document, InputError
from .text import BYTE_ORDER_MARK, check_text, open_text


def read_jsonl(
    path: str, stream: BinaryIO, *, encoding: str, text_field: str
) -> Iterator[Document | InputError]:
    for name, line in named_lines(path, stream, encoding):
        try:
            yield record_to_document(name, parse_record(line, encoding), text_field)
        except InputError as error:
            yield InputError(error.reason, name)


def named_lines(
    path: str, stream: BinaryIO, encoding: str
) -> Generator[tuple[str, str], None, None]:
    """Each line that is not blank, after its name: `path:number`."""
    with open_text(stream, encoding) as file:
        for number, line in enumerate(file, start=1):
            if line := line.removeprefix(BYTE_ORDER_MARK).strip():
                yield f"{path}:{number}", line


def parse_record(line: str, encoding: str) -> dict[str, Any]:
    check_text(line, encoding)
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON ({error.msg}, column {error.colno})") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"cannot be read as JSON ({error})") from None
    if not isinstance(record, dict):
        raise InputError("not a JSON object; each line must hold one, with the text in a field")
    return record


def record_to_document(name: str, record: dict[str, Any], text_field: str) -> Document:
    fields = dict(record)
    if text_field not in fields:
        raise InputError(
            f"no field {text_field!r} among {list(fields)}; name the right one with --text-field"
        )
    text = fields.pop(text_field)
    if not isinstance(text, str):
        raise InputError(f"field {text_field!r} must be a string, got {text!r:.40}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"field {text_field!r} has half a character at {error.start}") from None
    return Document(name=name, text=text, fields=fields)
