"""Prints the tables of docs/speed.md."""

import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import typer

from ..training.records import read_split
from . import jobs
from .inputs import join_to_length, read_texts
from .measure import Job, in_fresh_process, measure

_SUFFIXES = (".txt", ".md", ".jsonl", ".html", ".docx", ".pdf")
# Past these sizes the peers need many minutes, or many gigabytes.
_TEXTRANK_WORDS, _LEXRANK_WORDS = 100_000, 10_000


class Case(NamedTuple):
    input: str
    interface: str
    prepare: Callable[..., Job]
    items: list  # texts or records
    options: tuple[Any, ...] = ()


def _cases(data: Path) -> Iterator[Case]:
    articles = read_texts(data, "cnndm")
    mixed = articles + read_texts(data, "scisumm") + read_texts(data, "gum")
    random.Random(0).shuffle(mixed)
    sizes = {
        "300 tweets": [join_to_length([text], 30) for text in articles[:300]],
        "100 articles": articles[:100],
    }
    sizes |= {f"{n:,} words": [join_to_length(mixed, n)] for n in (10**4, 10**5, 10**6)}
    for name, texts in sizes.items():
        yield Case(name, "`nlp(text)`", jobs.call, texts)
        if _n_words(texts[:1]) <= 1.1 * _TEXTRANK_WORDS:
            yield Case(name, "pytextrank, `nlp(text)`", jobs.textrank_call, texts)
        if _n_words(texts[:1]) <= 1.1 * _LEXRANK_WORDS:
            yield Case(name, "sumy's LexRank", jobs.lexrank, texts)
        if len(texts) > 1:
            yield Case(name, "`nlp.pipe`", jobs.pipe, texts)
            yield Case(name, "pytextrank, `nlp.pipe`", jobs.textrank_pipe, texts)
            yield Case(name, "`highlight(docs)`, one budget", jobs.together, texts)
        yield Case(name, "a query on a processed Doc", jobs.query, texts)
        yield Case(name, "`render`", jobs.render, texts)
    yield Case("300 articles", "`nlp.pipe`", jobs.pipe, articles[-300:])
    yield Case("300 articles", "pytextrank, `nlp.pipe`", jobs.textrank_pipe, articles[-300:])
    for n in (1, 2):
        yield Case("1,000 articles", f"`n_process={n}`", jobs.pipe, articles[:1000], (n,))
    for name, texts in (("an article", articles[:1]), ("100,000 words", sizes["100,000 words"])):
        for suffix in _SUFFIXES:
            yield Case(name, f"the command, warm, `{suffix}`", jobs.command, texts, (suffix,))
    yield Case("an article", "the command, cold", jobs.cold_start, articles[:1], (False,))
    yield Case("an article", "a pytextrank script, cold", jobs.cold_start, articles[:1], (True,))
    records = read_split(data / "cnndm", "test")[:100]
    yield Case("100 articles", "oracle labelling", jobs.label, records)
    yield Case("100 articles", "training, first epoch", jobs.train, records)


def _n_words(items: list) -> int:
    texts = (item if isinstance(item, str) else " ".join(item["documents"]) for item in items)
    return sum(len(text.split()) for text in texts)


def _stream(data: Path, n_texts: int = 20_000) -> None:
    splits = (read_texts(data, "cnndm", split) for split in ("train", "dev", "test"))
    articles = [text.split(" ") for texts in splits for text in texts]
    parts = [" ".join(w[i : i + 150]) for w in articles for i in range(0, len(w), 150)][:n_texts]
    print(f"\n| peak MB, streaming | after {len(parts) // 10:,} texts | after {len(parts):,} |")
    print("| --- | --- | --- |")
    for name, is_ours in (("with the highlighter", True), ("spaCy's tokenizer alone", False)):
        first, last = in_fresh_process(jobs.streaming_memory, parts, is_ours)
        print(f"| {name} | {first:.0f} | {last:.0f} |", flush=True)


def main(data: Path, only: str = "") -> None:
    """DATA holds cnndm/, scisumm/ and gum/. --only is a pattern for the rows to measure."""
    print("| input | interface | words per CPU-second | wall seconds | peak MB |")
    print("| --- " * 5 + "|")
    for case in _cases(data):
        if re.search(only, f"{case.input} | {case.interface}"):
            cost = in_fresh_process(measure, case.prepare, case.items, *case.options)
            speed = _n_words(case.items) / cost.cpu_seconds
            print(
                f"| {case.input} | {case.interface} | {speed:,.0f}"
                f" | {cost.wall_seconds:.2f} | {cost.peak_megabytes:,.0f} |",
                flush=True,
            )
    if re.search(only, "streaming"):
        _stream(data)


if __name__ == "__main__":
    typer.run(main)
