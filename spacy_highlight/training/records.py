"""The corpus format: JSON Lines of {"id", "documents", "references"}, gzipped or not."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

Record = dict[str, Any]


def open_text(path: Path) -> IO[str]:
    if path.suffix == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig")
    return path.open(encoding="utf-8-sig")


def find_split(folder: Path, split: str, kind: str = "jsonl") -> Path:
    for path in (folder / f"{split}.{kind}", folder / f"{split}.{kind}.gz"):
        if path.exists():
            return path
    raise ValueError(f"{folder} holds neither {split}.{kind} nor {split}.{kind}.gz.")


def read_records(path: Path, *, needs: str = "references") -> Iterator[Record]:
    """Yield each record of a corpus file, or raise ValueError naming the first bad line.

    needs: The list that a record must have beside "documents".
    """
    with open_text(path) as lines:
        try:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield {"id": str(number), **_parse(line, needs, f"{path}, line {number}")}
        except UnicodeDecodeError as error:
            raise ValueError(f"{path} is not UTF-8. Save it as UTF-8.") from error


def read_split(folder: Path, split: str, *, needs: str = "references") -> list[Record]:
    return list(read_records(find_split(folder, split), needs=needs))


def allows_commercial_use(record: Record) -> bool:
    return "NC" not in record.get("licence", "")


def _parse(line: str, needs: str, place: str) -> Record:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"{place} is not JSON: {error.msg}.") from None
    for field in ("documents", needs):
        values = record.get(field) if isinstance(record, dict) else None
        kind = dict if field == "questions" else str
        if not (isinstance(values, list) and values and all(isinstance(v, kind) for v in values)):
            raise ValueError(f'{place}: "{field}" must be a list of at least one {kind.__name__}.')
    return record
