"""Markdown tables of ROUGE, with bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..evaluation.rouge import rouge
from ..evaluation.sets import bootstrap_interval
from ..training.records import Record


@dataclass
class Row:
    label: str
    summaries: list[str] | None  # None if the system was not run
    published: str = ""
    note: str = ""


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def rouge_table(rows: Sequence[Row], records: list[Record], published: str) -> str:
    """published: The heading of the column of published figures."""
    cells = []
    for row in rows:
        figures = [""] * 4
        if row.summaries is not None:
            figures = [_with_interval(values) for values in _score(row.summaries, records).T]
            figures.append(f"{np.mean([len(text.split()) for text in row.summaries]):.0f}")
        cells.append([row.label, *figures, row.published, row.note])
    return table(["system", "ROUGE-1", "ROUGE-2", "ROUGE-SU4", "words", published, "run"], cells)


def claim_cells(better: list[str], worse: list[str], records: list[Record]) -> list[str]:
    """The paired gains in ROUGE-1 and ROUGE-2, and what their intervals say."""
    gains = (_score(better, records) - _score(worse, records)).T[:2]
    lows, highs = np.array([bootstrap_interval(values.tolist()) for values in gains]).T
    verdict = "holds" if all(lows > 0) else "**reversed**" if any(highs < 0) else "not shown"
    return [*(_with_interval(values, "+") for values in gains), verdict]


def _score(summaries: list[str], records: list[Record]) -> Floats:
    pairs = zip(summaries, records, strict=True)
    return 100 * np.array([list(rouge(text, r["references"]).values()) for text, r in pairs])


def _with_interval(values: Floats, sign: str = "") -> str:
    low, high = bootstrap_interval(values.tolist())
    return f"{values.mean():{sign}.2f} ({low:.1f} to {high:.1f})"
