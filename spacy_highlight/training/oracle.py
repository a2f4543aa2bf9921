"""Oracles: the segments that come closest to the reference summaries."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from spacy.tokens import Span

from ..evaluation.rouge import GRAMS, rouge, tokenize


def greedy_oracle(
    spans: Sequence[Span],
    references: Sequence[str],
    *,
    max_words: int | None = None,
    measures: Sequence[str] = ("rouge1", "rouge2"),
) -> list[Span]:
    """Add the span that raises the mean F1 most, until none does. RETURNS: Best first."""
    texts = [span.text for span in spans]
    tokens = [tokenize(text) for text in texts]
    tallies = [
        _Tally([GRAMS[name](t) for t in tokens], [GRAMS[name](tokenize(r)) for r in references])
        for name in measures
    ]
    lengths = [len(text.split()) for text in texts]
    left = max_words or sum(lengths)
    open_spans = [i for i in range(len(spans)) if lengths[i] <= left]
    chosen, reached = [], 0.0
    while open_spans:
        scores = [sum(tally.f1_with(i) for tally in tallies) for i in open_spans]
        if max(scores) <= reached:
            break
        reached = max(scores)
        best = open_spans[scores.index(reached)]
        chosen.append(spans[best])
        left -= lengths[best]
        for tally in tallies:
            tally.add(best)
        open_spans = [
            i for i in open_spans if lengths[i] <= left and not _overlap(spans[i], spans[best])
        ]
    return chosen


def two_step_oracle(
    spans: Sequence[Span],
    sentences: Sequence[Span],
    references: Sequence[str],
    *,
    max_words: int | None = None,
) -> list[Span]:
    """Choose sentences by ROUGE-2, then the best span of each (Cho et al. 2020, section 4.3).

    RETURNS: Best sentence first. A span that would pass max_words is left out.
    """
    chosen: list[Span] = []
    for sentence in greedy_oracle(sentences, references, measures=["rouge2"]):
        inside = [span for span in spans if _overlap(span, sentence)]
        best = max(inside, key=lambda span: rouge(span.text, references)["rouge2"], default=None)
        if best is not None and not any(_overlap(best, span) for span in chosen):
            n_words = sum(len(span.text.split()) for span in [*chosen, best])
            if max_words is None or n_words <= max_words:
                chosen.append(best)
    return chosen


def _overlap(first: Span, second: Span) -> bool:
    return first.doc is second.doc and first.start < second.end and second.start < first.end


class _Tally:
    """One ROUGE measure of a growing summary. Each span's n-grams are counted once."""

    def __init__(self, spans: list[Counter], references: list[Counter]) -> None:
        self._sizes = [grams.total() for grams in spans]
        self._shared = [[list((g & wanted).items()) for wanted in references] for g in spans]
        self._missing = references
        self._totals = [wanted.total() for wanted in references]
        self._hits = [0] * len(references)

    def f1_with(self, span: int) -> float:
        return fmean(
            [
                2 * (hits + self._new_hits(span, r)) / max(self._totals[r] + self._sizes[span], 1)
                for r, hits in enumerate(self._hits)
            ]
        )

    def add(self, span: int) -> None:
        for r, shared in enumerate(self._shared[span]):
            self._hits[r] += self._new_hits(span, r)
            self._totals[r] += self._sizes[span]
            self._missing[r] = self._missing[r] - Counter(dict(shared))

    def _new_hits(self, span: int, reference: int) -> int:
        missing = self._missing[reference]
        return sum(min(n, missing.get(gram, 0)) for gram, n in self._shared[span][reference])
