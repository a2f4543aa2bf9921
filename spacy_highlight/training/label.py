"""Turn JSONL corpora into DocBin files with segments and the oracle's highlights."""

from collections.abc import Iterable
from pathlib import Path

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span

from .clusters import join_cluster
from .oracle import greedy_oracle
from .records import Record, allows_commercial_use, read_split


def label_record(nlp: Language, record: Record, max_words: int | None) -> Doc:
    docs = list(nlp.pipe(record["documents"]))
    segments = [span for doc in docs for span in doc.spans["segments"]]
    chosen = greedy_oracle(segments, record["references"], max_words=max_words)
    return join_labelled(docs, chosen, record)


def join_labelled(docs: list[Doc], chosen: list[Span], record: Record) -> Doc:
    """A record's Docs as one, with an oracle's choice as its highlights."""
    for doc in docs:
        doc.spans["highlights"] = sorted(span for span in chosen if span.doc is doc)
    joined = join_cluster(docs)
    joined.user_data.update(id=record["id"], references=record["references"])
    return joined


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(attrs=["ORTH"], store_user_data=True, docs=docs).to_disk(path)


def main(
    corpus: Path,
    output: Path,
    max_words: int = 60,
    segmenter: Path | None = None,
    name: str = "corpus",
    dev_limit: int | None = None,
) -> None:
    """Label CORPUS/train.jsonl and CORPUS/dev.jsonl into OUTPUT/train/NAME.spacy and so on.

    --segmenter is a trained pipeline that sets doc.spans["segments"], in place of the shipped one.
    """
    if segmenter:
        nlp = spacy.load(segmenter)
    else:
        nlp = spacy.blank("en")
        nlp.add_pipe("subsentence_segmenter")
    for split, limit in (("train", None), ("dev", dev_limit)):
        records = read_split(corpus, split)[:limit]
        if split == "train":
            records = [record for record in records if allows_commercial_use(record)]
        docs = (label_record(nlp, record, max_words) for record in records)
        write_docs(docs, output / split / f"{name}.spacy")
        print(f"Labelled {len(records)} {split} records.")


if __name__ == "__main__":
    typer.run(main)
