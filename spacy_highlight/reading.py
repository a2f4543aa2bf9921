"""What one pass of the reader finds in a Doc."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from torch import Tensor

from .arrays import Bools, Bounds, Floats, Ints, bounds_from_starts, rows_holding
from .text.edges import Edges
from .text.words import Words


@dataclass
class Boundaries:
    """Predicted or gold. The arrays run parallel to `words`."""

    words: Words
    sentence_starts: Bools
    edu_starts: Bools
    verbs: Bools

    @cached_property
    def sentences(self) -> Bounds:
        return bounds_from_starts(self.sentence_starts)

    @cached_property
    def edges(self) -> Edges:
        return Edges(self.words, self.sentence_starts)

    def sentence_ids(self, spans: Bounds) -> Ints:
        return rows_holding(self.sentences, spans)

    def sentences_of(self, spans: Bounds) -> Bounds:
        return self.sentences[self.sentence_ids(spans)]


@dataclass
class Reading(Boundaries):
    states: Tensor  # shape (n_words, width)
    judge: Callable[[Tensor, Bounds, Bounds], Floats]

    def self_contained(self, spans: Bounds) -> Floats:
        """The probability that each span is a complete clause and true to its sentence."""
        return self.judge(self.states, spans, self.sentences_of(spans))
