"""A corpus reader that segments and labels JSONL records with the pipeline being trained."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from ..pipeline.base import make_group
from ..pipeline.highlighter import SubsentenceHighlighter
from ..text.words import split_glued_tokens
from ..training.label import join_labelled, write_docs
from ..training.oracle import greedy_oracle, two_step_oracle
from ..training.records import Record, find_split, read_records

PIPE = "subsentence_highlighter"


@registry.readers("spacy_highlight.Corpus.v1")
@dataclass
class OracleCorpus:
    """folder: Holds SPLIT.jsonl, gzipped or not.
    limit: Read only the first records. 0 reads all.
    cache: Where labelled records are kept, for every system with the same segmenter and oracle.
    """

    folder: Path | None
    split: str
    oracle: str = "greedy"
    limit: int = 0
    cache: Path | None = None

    def __post_init__(self) -> None:
        if self.oracle not in ("greedy", "two_step"):
            raise ValueError(f'oracle must be "greedy" or "two_step", got {self.oracle!r}.')

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for record in read_first(self.folder, self.split, self.limit):
            reference = self.label(nlp, record)
            if not reference.spans["segments"]:
                continue
            # With its segments given, a Doc is not segmented again at each evaluation.
            predicted = reference.copy()
            del predicted.spans["highlights"]
            yield Example(predicted, reference)

    def label(self, nlp: Language, record: Record) -> Doc:
        if self.cache is None:
            return self._label(nlp, record)
        config = nlp.config.interpolate()["components"][PIPE]
        key = digest([record, self.oracle, config["segmenter"], config["max_words"]])
        path = Path(self.cache, f"{key}.spacy")
        if not path.exists():
            write_docs([self._label(nlp, record)], path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)
        return next(iter(DocBin(store_user_data=True).from_disk(path).get_docs(nlp.vocab)))

    def _label(self, nlp: Language, record: Record) -> Doc:
        pipe = highlighter_of(nlp)
        docs = list(nlp.pipe(record["documents"], disable=[PIPE]))
        segments, sentences = [], []
        for doc in docs:
            split_glued_tokens(doc)
            reading = pipe.read(doc)
            tokens = reading.words.in_doc(pipe.segment(doc, reading))
            doc.spans["segments"] = make_group(doc, "segments", tokens, "SEGMENT")
            segments += list(doc.spans["segments"])
            sentences += [doc[start:end] for start, end in reading.words.in_doc(reading.sentences)]
        references, max_words = record["references"], pipe.budget.max_words
        if self.oracle == "greedy":
            chosen = greedy_oracle(segments, references, max_words=max_words)
        else:
            chosen = two_step_oracle(segments, sentences, references, max_words=max_words)
        # The component would segment a document again if it found no segments there.
        docs = [doc for doc in docs if doc.spans["segments"]] or docs[:1]
        return join_labelled(docs, chosen, record)


def read_first(folder: Path | None, split: str, limit: int) -> list[Record]:
    if folder is None:
        raise ValueError("No corpus is set. Give its folder as --paths.corpus.")
    return list(islice(read_records(find_split(Path(folder), split)), limit or None))


def highlighter_of(nlp: Language) -> SubsentenceHighlighter:
    pipe = nlp.get_pipe(PIPE)
    assert isinstance(pipe, SubsentenceHighlighter)
    return pipe


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
