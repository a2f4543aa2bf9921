"""Score boundaries and segments against reference Docs."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..reading import Reading
from ..training.gold import gold_boundaries


def score_segments(
    examples: Iterable[Example], *, read: Callable[[Doc], Reading], **kwargs: Any
) -> dict[str, float | None]:
    """P, R and F of sentence starts, of EDU starts, and of segments shorter than their sentence."""
    totals = {name: PRFScore() for name in ("sentence_starts", "edu_starts", "segments")}
    for example in examples:
        reference, found = example.reference, read(example.predicted)
        words = found.words
        gold = gold_boundaries(words, reference)
        if "edus" in reference.spans:
            for name in ("sentence_starts", "edu_starts"):
                totals[name].score_set(
                    *(set(np.flatnonzero(getattr(b, name))) for b in (found, gold))
                )
        if "segments" in reference.spans:
            wholes = [b.edges.clean(b.sentences) for b in (found, gold)]
            whole = set(map(tuple, np.concatenate(wholes)))
            groups = (doc.spans["segments"] for doc in (example.predicted, reference))
            totals["segments"].score_set(
                *(set(map(tuple, words.locate(g))) - whole for g in groups)
            )
    return {
        f"{name}_{measure}": value if len(total) else None
        for name, total in totals.items()
        for measure, value in total.to_dict().items()
    }


@registry.scorers("spacy_highlight.segment_scorer.v1")
def make_segment_scorer() -> Callable:
    return score_segments
