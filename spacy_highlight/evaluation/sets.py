"""The evaluation sets, and how sure a mean over one is."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..training.records import Record, read_split

SHUFFLED = "cnndm-shuffled"
BUDGETS = {"cnndm": 60, SHUFFLED: 60, "scisumm": 100, "gum": 60, "multinews": 100}


def read_set(data: Path, name: str, split: str = "test") -> list[Record]:
    if name != SHUFFLED:
        return read_split(data / name, split)
    rng = random.Random(0)
    return [
        {**record, "documents": [_shuffle(text, rng) for text in record["documents"]]}
        for record in read_split(data / "cnndm", split)
    ]


def _shuffle(text: str, rng: random.Random) -> str:
    """Where an article has lost its paragraph breaks, each sentence stands for a paragraph."""
    paragraphs: list[str] = []
    for block in text.split("\n\n"):
        is_long = len(block.split()) > 120
        paragraphs += re.split(r"(?<=[a-z]{3}\.) (?=[A-Z\"'])", block) if is_long else [block]
    return "\n\n".join(rng.sample(paragraphs, len(paragraphs)))


def bootstrap_interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of the mean, from 1,000 resamples."""
    samples = np.random.default_rng(0).choice(values, (1000, len(values)))
    low, high = np.percentile(samples.mean(axis=1), [2.5, 97.5])
    return float(low), float(high)
