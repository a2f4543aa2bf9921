"""Write a page with a trained pipeline's highlights."""

from itertools import islice
from pathlib import Path

import spacy
import typer
from spacy.tokens import DocBin

from ..pages import render


def main(pipeline: Path, docs: Path, output: Path, limit: int = 10) -> None:
    nlp = spacy.load(pipeline)
    texts = (doc.text for doc in islice(DocBin().from_disk(docs).get_docs(nlp.vocab), limit))
    output.write_text(render(list(nlp.pipe(texts))), encoding="utf-8")
    print(f"Wrote {output}")


if __name__ == "__main__":
    typer.run(main)
