"""Put DUC and TAC folders, as NIST distributes them, into the corpus format."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import srsly
import typer

from ..evaluation.baselines import cut
from ..training.records import Record

# DUC: d30001t. TAC: D1101A-A, where -B would be the update set, which the paper does not use.
_DOCUMENT_FOLDER = re.compile(r"(d\d{4,5})[a-z]{1,2}(?:-A)?", re.IGNORECASE)
# DUC: D30001.M.100.T.A. TAC: D1101-A.M.100.A.E. A system's summary ends in a number instead.
_REFERENCE_FILE = re.compile(r"(D\d{4,5})(?:-A)?\.M\.100\.[A-Z]\.[A-Z]")
_MAX_WORDS = 100


def read_nist(folder: Path) -> Iterator[Record]:
    """One record for each topic that has documents and 100-word references anywhere below."""
    documents: dict[str, dict[str, Path]] = defaultdict(dict)
    references: dict[str, dict[str, Path]] = defaultdict(dict)
    # By name, since NIST's archives hold copies of a file in several places.
    for path in sorted(path for path in folder.rglob("[!.]*") if path.is_file()):
        if match := _REFERENCE_FILE.fullmatch(path.name):
            references[match[1]].setdefault(path.name, path)
        elif match := _DOCUMENT_FOLDER.fullmatch(path.parent.name):
            documents[match[1].upper()].setdefault(path.name, path)
    if not documents.keys() & references.keys():
        raise ValueError(
            f"{folder} must hold, unpacked, both the documents (folders such as d30001t or "
            "D1101A-A) and their references (files such as D30001.M.100.T.A); found "
            f"{len(documents)} topics with documents and {len(references)} with references."
        )
    for topic in sorted(documents.keys() & references.keys()):
        yield {
            "id": topic,
            "documents": [_read_document(path) for path in documents[topic].values()],
            # ROUGE-1.5.5's word limit cuts the references too.
            "references": [cut([_read(path)], _MAX_WORDS) for path in references[topic].values()],
        }


def _read_document(path: Path) -> str:
    bodies = re.findall(r"<TEXT>(.*?)</TEXT>", _read(path), re.DOTALL | re.IGNORECASE)
    if not bodies:
        raise ValueError(f"{path} has no <TEXT> element, so it is not a DUC or TAC document.")
    # Lines are wrapped. A paragraph is a <P> element or starts with an indent.
    paragraphs = re.split(r"</?P>|\n[ \t]+|\n\n", "\n\n".join(bodies), flags=re.IGNORECASE)
    texts = (html.unescape(re.sub(r"</?\w[^>]*>", "", p)).split() for p in paragraphs)
    return re.sub("``|''", '"', "\n\n".join(" ".join(words) for words in texts if words))


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        return path.read_text(encoding="cp1252", errors="replace")


def main(output: Path, folders: list[Path]) -> None:
    """Write the topics of one or more years to OUTPUT, such as duc/test.jsonl."""
    records = [record for folder in folders for record in read_nist(folder)]
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, records)
    print(f"Wrote {len(records)} topics.")


if __name__ == "__main__":
    typer.run(main)
