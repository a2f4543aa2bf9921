"""What is timed. Each function loads and warms its tool, and returns the work to time."""

import subprocess
import sys
from collections import deque
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example

from .. import cli, pages
from ..evaluation import baselines
from ..training.label import label_record
from ..training.records import Record
from .inputs import write_file
from .measure import Job, peak_megabytes

_WARM_UP = "The ferry will not sail on Sunday, because a gale is on its way. Fares stay the same."
_TEXTRANK_SCRIPT = """
import sys, pytextrank, spacy
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("textrank")
print(*nlp(open(sys.argv[1], encoding="utf-8").read())._.textrank.summary())
"""


def _load(factory: str = "subsentence_highlighter") -> tuple[Language, Any]:
    nlp = spacy.blank("en")
    nlp.max_length = 10**8
    component = nlp.add_pipe(factory)
    nlp(_WARM_UP)
    return nlp, component


def call(texts: list[str]) -> Job:
    nlp, _ = _load()
    return lambda: deque(map(nlp, texts), 0)


def pipe(texts: list[str], n_process: int = 1) -> Job:
    nlp, _ = _load()
    return lambda: deque(nlp.pipe(texts, n_process=n_process, batch_size=50), 0)


def textrank_call(texts: list[str]) -> Job:
    baselines.pytextrank([_WARM_UP], 60)
    return lambda: [baselines.pytextrank([text], 60) for text in texts]


def textrank_pipe(texts: list[str]) -> Job:
    baselines.pytextrank([_WARM_UP], 60)
    docs = baselines.load_textrank().pipe(texts)
    return lambda: [baselines.summarize_textrank(doc, 60) for doc in docs]


def lexrank(texts: list[str]) -> Job:
    baselines.lexrank([_WARM_UP], 60)
    return lambda: [baselines.lexrank([text], 60) for text in texts]


def together(texts: list[str]) -> Job:
    nlp, highlighter = _load()
    return lambda: highlighter.highlight([nlp.make_doc(text) for text in texts])


def query(texts: list[str]) -> Job:
    nlp, highlighter = _load()
    docs = list(nlp.pipe(texts))
    return lambda: [highlighter.highlight(doc, query="Who pays for it?") for doc in docs]


def render(texts: list[str]) -> Job:
    nlp, _ = _load()
    docs = list(nlp.pipe(texts))
    pages.render(nlp(_WARM_UP))
    return lambda: list(map(pages.render, docs))


def command(texts: list[str], suffix: str) -> Job:
    """Markdown and PDF come back in their own format; the others as a page."""
    folder = TemporaryDirectory()
    output = "marked" + (suffix if suffix in (".md", ".pdf") else ".html")

    def run(name: str) -> None:
        if cli.main([f"{folder.name}/{name}{suffix}", "--output", f"{folder.name}/{output}"]):
            raise RuntimeError(f"The command failed on {suffix}.")

    for name, text in (("warm", _WARM_UP), ("text", texts[0])):
        write_file(text, Path(folder.name, name + suffix))
    run("warm")
    return lambda: run("text")


def cold_start(texts: list[str], is_peer: bool) -> Job:
    folder = TemporaryDirectory()
    Path(folder.name, "text.txt").write_text(texts[0], encoding="utf-8")
    program = ["-c", _TEXTRANK_SCRIPT] if is_peer else ["-m", "spacy_highlight"]
    return lambda: subprocess.run(
        [sys.executable, *program, f"{folder.name}/text.txt"], check=True, capture_output=True
    )


def label(records: list[Record]) -> Job:
    nlp, _ = _load("subsentence_segmenter")
    label_record(nlp, records[0], 60)
    return lambda: [label_record(nlp, record, 60) for record in records]


def train(records: list[Record]) -> Job:
    """The first epoch, which also reads the documents."""
    segmenter, _ = _load("subsentence_segmenter")
    docs = [label_record(segmenter, record, 60) for record in records]
    nlp, _ = _load()
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    optimizer = nlp.resume_training()
    return lambda: [nlp.update(batch, sgd=optimizer) for batch in spacy.util.minibatch(examples, 8)]


def streaming_memory(texts: list[str], with_highlighter: bool) -> list[float]:
    """The peak after a tenth of the texts, and after all."""
    nlp = _load()[0] if with_highlighter else spacy.blank("en")
    docs, peaks = nlp.pipe(texts), []
    for count in (len(texts) // 10, None):
        deque(islice(docs, count), 0)
        peaks.append(peak_megabytes())
    return peaks
