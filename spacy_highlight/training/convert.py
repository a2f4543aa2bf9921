"""Check a JSONL corpus, and write its test split as Docs for `spacy evaluate`."""

from pathlib import Path

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

from .clusters import join_cluster
from .label import write_docs
from .records import Record, read_split


def convert_record(nlp: Language, record: Record) -> Doc:
    doc = join_cluster([nlp.make_doc(text) for text in record["documents"]])
    doc.user_data.update(id=record["id"], references=record["references"])
    return doc


def main(corpus: Path, output: Path) -> None:
    try:
        splits = {split: read_split(corpus, split) for split in ("train", "dev", "test")}
    except ValueError as error:
        raise SystemExit(str(error)) from None
    for split, records in splits.items():
        if not records:
            raise SystemExit(f"The {split} split of {corpus} has no records.")
        print(f"{split}: {len(records)} records")
    nlp = spacy.blank("en")
    write_docs((convert_record(nlp, record) for record in splits["test"]), output)


if __name__ == "__main__":
    typer.run(main)
