"""Put the corpora, as their public homes give them, into the corpus format."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import srsly
import typer
from spacy.vocab import Vocab

from .records import Record
from .treebank import parse_conllu

SPLITS = ("train", "dev", "test")
_CNNDM_SIZES = {"train": 6000, "dev": 750, "test": 1000}
_NON_COMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow")


def convert_cnndm(source: Path, target: Path) -> None:
    from pyarrow import parquet

    for split, size in _CNNDM_SIZES.items():
        # Ids are hashes, so the lowest ones are a random sample.
        rows = parquet.read_table(source / f"{split}.parquet").sort_by("id")[:size].to_pylist()
        records = (
            {"id": row["id"], "documents": [row["article"]], "references": [row["highlights"]]}
            for row in rows
        )
        srsly.write_jsonl(target / f"{split}.jsonl", records)


def convert_scisumm(source: Path, target: Path) -> None:
    splits: dict[str, list[Record]] = {split: [] for split in SPLITS}
    for record in _read_papers(source):
        splits[{0: "dev", 1: "test"}.get(zlib.crc32(record["id"].encode()) % 9, "train")].append(
            record
        )
    for split, records in splits.items():
        srsly.write_jsonl(target / f"{split}.jsonl", records)


def _read_papers(source: Path) -> Iterator[Record]:
    for path in sorted(source.rglob("*.xml")):
        try:
            paper = ElementTree.parse(path).getroot()
        except ElementTree.ParseError as error:
            print(f"Left out {path}: {error}")
            continue
        abstract = "\n".join(s.text or "" for s in paper.findall("ABSTRACT/S"))
        body = "\n\n".join(
            f"{section.get('title', '')}\n\n{' '.join(s.text or '' for s in section.iter('S'))}"
            for section in paper.findall("SECTION")
        )
        if abstract and body:
            yield {"id": path.stem, "documents": [body], "references": [abstract]}


def convert_gum(source: Path, target: Path) -> None:
    listing = (source / "splits.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^## (\w+)\n([^#]*)", listing, flags=re.MULTILINE))
    for split in SPLITS:
        names = re.findall(r"GUM_(?!reddit)\w+", sections[split])  # Reddit's text is not included
        files = [(source / "dep" / f"{name}.conllu").read_text(encoding="utf-8") for name in names]
        (target / f"{split}.conllu").write_text("".join(files), encoding="utf-8")
        srsly.write_jsonl(target / f"{split}.jsonl", map(_gum_record, files))


def _gum_record(conllu: str) -> Record:
    (doc,) = parse_conllu(conllu, Vocab())
    name = doc.user_data["id"]
    return {
        "id": name,
        "documents": [doc.text],
        "references": re.findall(r"^# meta::summary\d* = \(human\d*\) (.*)", conllu, re.MULTILINE),
        "licence": "CC BY-NC-SA" if name.split("_")[1] in _NON_COMMERCIAL_GENRES else "open",
    }


def main(assets: Path, data: Path) -> None:
    converters = {"cnndm": convert_cnndm, "scisumm": convert_scisumm, "gum": convert_gum}
    for name, convert in converters.items():
        if any((data / name).glob("test.jsonl*")):
            continue
        if not (assets / name).exists():
            raise SystemExit(f"{data / name} is missing. Run `spacy project assets --extra` first.")
        (data / name).mkdir(parents=True, exist_ok=True)
        convert(assets / name, data / name)


if __name__ == "__main__":
    typer.run(main)
