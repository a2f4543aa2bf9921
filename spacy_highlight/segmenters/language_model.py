"""Cho et al.'s segments: spans that a language model would put between periods or commas."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Bounds, Floats, Ints
from ..reading import Reading
from .chunks import span_texts, spans_by_chunk
from .eos import EosModel, MaskedLmEos, XlnetEos
from .settings import check_counts

_SPANS_PER_ROUND = 4


@registry.misc("spacy_highlight.xlnet_segmenter.v1")
def make_xlnet_segmenter(
    name: str = "xlnet/xlnet-large-cased",
    min_words: int = 5,
    max_per_chunk: int = 3,
    search_rounds: int | None = None,
) -> "LanguageModelSegmenter":
    return LanguageModelSegmenter(XlnetEos(name), min_words, max_per_chunk, search_rounds)


@registry.misc("spacy_highlight.masked_lm_segmenter.v1")
def make_masked_lm_segmenter(
    name: str = "FacebookAI/roberta-base",
    min_words: int = 5,
    max_per_chunk: int = 3,
    search_rounds: int | None = 3,
) -> "LanguageModelSegmenter":
    return LanguageModelSegmenter(MaskedLmEos(name), min_words, max_per_chunk, search_rounds)


@dataclass
class LanguageModelSegmenter:
    """search_rounds: Score the shortest span at each start and end, and then, this many times,
    the few spans that look best. None scores every span, as the paper does.
    """

    eos: EosModel
    min_words: int
    max_per_chunk: int
    search_rounds: int | None

    def __post_init__(self) -> None:
        check_counts(self, "min_words", "max_per_chunk")
        if self.search_rounds is not None:
            check_counts(self, "search_rounds")

    def __call__(self, doc: Doc, reading: Reading) -> Bounds:
        kept = [chunk.best(self.max_per_chunk) for chunk in self.score(reading)]
        return reading.edges.clean(np.concatenate([np.zeros((0, 2), np.int64), *kept]))

    def score(self, reading: Reading) -> list["Chunk"]:
        chunks = [Chunk(spans) for spans in spans_by_chunk(reading, self.min_words)]
        if self.search_rounds is None:
            self._fill(reading, chunks, [np.arange(len(chunk.spans)) for chunk in chunks])
        else:
            self._fill(reading, chunks, [chunk.probes() for chunk in chunks])
            for _ in range(self.search_rounds):
                self._fill(reading, chunks, [chunk.promising() for chunk in chunks])
        return chunks

    def _fill(self, reading: Reading, chunks: list["Chunk"], rows: list[Ints]) -> None:
        """One call for all chunks, which keeps the batches full."""
        texts = [span_texts(reading.words, c.spans[r]) for c, r in zip(chunks, rows, strict=True)]
        found = self.eos([text for part in texts for text in part])
        for chunk, wanted in zip(chunks, rows, strict=True):
            chunk.probabilities[wanted], found = np.split(found, [len(wanted)])


class Chunk:
    """The spans of one chunk, and their start and end probabilities: NaN until they are scored."""

    def __init__(self, spans: Bounds) -> None:
        self.spans = spans
        self.probabilities = np.full(spans.shape, np.nan)

    def probes(self) -> Ints:
        """The shortest span from each start, and to each end."""
        order = np.argsort(self.spans[:, 1] - self.spans[:, 0], kind="stable")
        firsts = [np.unique(edges[order], return_index=True)[1] for edges in self.spans.T]
        return order[np.union1d(*firsts)]

    def promising(self) -> Ints:
        """The unscored spans whose weaker edge ranks highest."""
        order = np.argsort(-rankdata(self._estimates(), axis=0).min(axis=1), kind="stable")
        return order[np.isnan(self.probabilities[order, 0])][:_SPANS_PER_ROUND]

    def best(self, n_spans: int) -> Bounds:
        """Those in the upper quartile at both edges, by their mean probability."""
        quartiles = np.quantile(self._estimates(), 0.75, axis=0)
        rows = np.flatnonzero((self.probabilities >= quartiles).all(axis=1))
        order = np.argsort(-self.probabilities[rows].mean(axis=1), kind="stable")
        return self.spans[rows[order[:n_spans]]]

    def _estimates(self) -> Floats:
        """An unscored span gets the mean of the scored ones that share its start, or its end."""
        known = ~np.isnan(self.probabilities[:, 0])
        estimates = self.probabilities.copy()
        for column, edges in zip(estimates.T, (self.spans - self.spans.min()).T, strict=True):
            means = np.bincount(edges[known], column[known]) / np.bincount(edges[known]).clip(min=1)
            column[~known] = means[edges[~known]]
        return estimates
