"""JSON Lines, with exact offsets."""

import json
from collections.abc import Collection
from typing import Any

from ..files import Document


def to_json(document: Document) -> str:
    source, _ = document.in_source()
    results = {"text": source, "highlights": highlight_records(document)}
    return json_line(document.id, results, document.fields)


def highlight_records(document: Document) -> list[dict[str, Any]]:
    source, highlights = document.in_source()
    return [
        {"start": start, "end": end, "text": source[start:end], "score": score, "rank": rank}
        for start, end, score, rank in highlights
    ]


def json_line(id: Any, results: dict[str, Any], fields: dict[str, Any]) -> str:
    """One line with the results and the input's own fields. It is ASCII, so safe to print."""
    names = free_names(fields, {*results, "error"})
    kept = dict(zip(names, fields.values(), strict=True))
    return json.dumps({"id": id, **results, **kept}) + "\n"


def free_names(names: Collection[str], reserved: Collection[str]) -> list[str]:
    """Rename input fields that results would overwrite, such as CNN/DM's `highlights`."""
    renamed = []
    for name in names:
        free = name
        while free in reserved or (free != name and free in names):
            free = f"input_{free}"
        renamed.append(free)
    return renamed
