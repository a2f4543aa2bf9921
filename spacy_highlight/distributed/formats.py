"""JSONL and Parquet corpora as streams of Arrow tables."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any, Protocol

import pyarrow as pa
import pyarrow.parquet as pq

from ..files import Document, InputError
from ..files.jsonl import named_lines, parse_record, record_to_document
from ..pages.records import free_names, highlight_records, json_line, to_json

PARQUET = ".parquet"

_ROWS_PER_TABLE = 16
_ROW_GROUP_BYTES = 64 * 1024 * 1024
_HIGHLIGHT = pa.struct(
    {
        "start": pa.int64(),
        "end": pa.int64(),
        "text": pa.string(),
        "score": pa.float64(),
        "rank": pa.int64(),
    }
)
_RESULTS = pa.schema({"highlights": pa.list_(_HIGHLIGHT), "error": pa.string()})

SetHighlights = Callable[[Document], None]


class Corpus(Protocol):
    def read(self, name: str, path: str) -> Iterator[pa.Table]:
        """Read the file at `path`, which the user knows as `name`."""

    def add_results(self, table: pa.Table, highlight: SetHighlights) -> pa.Table:
        """Give a row for each row, with an `error` column that is null where all went well."""

    def write(self, tables: Iterable[pa.Table], stream: IO[bytes]) -> Iterator[pa.Table]:
        """Write tables of results, and pass each one on."""


class JsonlCorpus:
    """Lines travel unparsed, so that records need not share a schema, or be valid."""

    def __init__(self, paths: list[str], text_field: str, encoding: str) -> None:
        self.text_field = text_field
        self.encoding = encoding
        for path in paths:
            try:
                next(self.read(path, path), None)
            except InputError as error:
                raise InputError(error.reason, path) from None

    def read(self, name: str, path: str) -> Iterator[pa.Table]:
        with open(path, "rb") as stream, closing(named_lines(name, stream, self.encoding)) as lines:
            while batch := list(islice(lines, _ROWS_PER_TABLE)):
                # As bytes, because an Arrow string cannot hold what failed to decode.
                encoded = [line.encode("utf-8", "surrogatepass") for _, line in batch]
                yield pa.table({"name": [name for name, _ in batch], "line": encoded})

    def add_results(self, table: pa.Table, highlight: SetHighlights) -> pa.Table:
        lines = []
        errors: list[str | None] = []
        for row in table.to_pylist():
            record: dict[str, Any] = {}
            try:
                record = parse_record(row["line"].decode("utf-8", "surrogatepass"), self.encoding)
                document = record_to_document(row["name"], record, self.text_field)
                highlight(document)
                lines.append(to_json(document))
                errors.append(None)
            except InputError as error:
                errors.append(f"{row['name']}: {error}")
                results = {"highlights": None, "error": errors[-1]}
                lines.append(json_line(record.get("id", row["name"]), results, record))
        return pa.table({"line": lines, "error": pa.array(errors, pa.string())})

    def write(self, tables: Iterable[pa.Table], stream: IO[bytes]) -> Iterator[pa.Table]:
        for table in tables:
            stream.write("".join(table["line"].to_pylist()).encode())
            yield table


class ParquetCorpus:
    """Every column is kept with its type, and `highlights` and `error` are added."""

    def __init__(self, paths: list[str], text_field: str) -> None:
        self.text_field = text_field
        schema = _read_schema(paths[0])
        if text_field not in schema.names:
            reason = f"no column {text_field!r} among {schema.names}; name one with --text-field"
            raise InputError(reason, paths[0])
        for path in paths[1:]:
            if not _read_schema(path).equals(schema):
                raise InputError(f"its columns differ from those of {paths[0]}", path)
        names = free_names(schema.names, _RESULTS.names)
        kept = [column.with_name(name) for column, name in zip(schema, names, strict=True)]
        self.schema = pa.schema([*kept, *_RESULTS])

    def read(self, name: str, path: str) -> Iterator[pa.Table]:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(_ROWS_PER_TABLE):
                yield pa.Table.from_batches([batch])

    def add_results(self, table: pa.Table, highlight: SetHighlights) -> pa.Table:
        rows: list[dict[str, Any]] = []
        for record in table.select([self.text_field]).to_pylist():
            try:
                document = record_to_document("", record, self.text_field)
                highlight(document)
                rows.append({"highlights": highlight_records(document)})
            except InputError as error:
                rows.append({"error": str(error)})
        results = pa.Table.from_pylist(rows, _RESULTS)
        return pa.table([*table.columns, *results.columns], schema=self.schema)

    def write(self, tables: Iterable[pa.Table], stream: IO[bytes]) -> Iterator[pa.Table]:
        with pq.ParquetWriter(stream, self.schema) as writer:
            # Each write makes a row group, and tiny ones make a file slow to read.
            group, n_bytes = [self.schema.empty_table()], 0
            for table in tables:
                group.append(table)
                n_bytes += table.nbytes
                if n_bytes >= _ROW_GROUP_BYTES:
                    writer.write_table(pa.concat_tables(group))
                    group, n_bytes = group[:1], 0
                yield table
            writer.write_table(pa.concat_tables(group))


def _read_schema(path: str) -> pa.Schema:
    try:
        return pq.read_schema(path)
    except pa.ArrowInvalid:
        raise InputError("not a Parquet file, or a damaged one", path) from None
