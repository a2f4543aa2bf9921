"""The default segmenter: runs of discourse units that can stand alone."""

from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import (
    Bools,
    Bounds,
    bounds_from_starts,
    next_true,
    previous_true,
    shifted,
    span_sums,
    unique_spans,
)
from ..reading import Boundaries, Reading
from ..text import forms
from ..text.words import NO_GAP
from .settings import check_counts

MAX_UNITS = 10


@registry.misc("spacy_highlight.edu_segmenter.v1")
@dataclass
class EduSegmenter:
    """threshold: How sure the reader must be that a part of a sentence can stand alone."""

    threshold: float = 0.7
    min_words: int = 4

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1, got {self.threshold}.")
        check_counts(self, "min_words")

    def __call__(self, doc: Doc, reading: Reading) -> Bounds:
        runs = propose_runs(reading, self.min_words)
        runs = runs[~leaves_scope_word(reading, runs)]
        runs = runs[reading.self_contained(runs) >= self.threshold]
        return np.concatenate([reading.edges.clean(reading.sentences), runs])


def apply_merge_rules(reading: Boundaries, spans: Bounds, min_words: int) -> tuple[Bounds, Bools]:
    """Liu and Chen's test of a merged segment: long enough, a verb, balanced quotes and brackets.

    RETURNS: The trimmed spans, and which of them pass.
    """
    spans, passes = reading.edges.trim(spans)
    passes &= reading.edges.readable(spans) & (span_sums(reading.verbs, spans) > 0)
    passes[passes] = reading.words.count(spans[passes]) >= min_words
    return spans, passes


def propose_runs(reading: Boundaries, min_words: int) -> Bounds:
    """Every run of units that passes the merge rules and is shorter than its sentence."""
    words = reading.words
    is_punct = words.has(forms.PUNCT)
    apart = (words.gaps != NO_GAP) | shifted(words.pauses)
    # Datelines and opening phrases end at punctuation, but are not EDUs.
    after_pause = words.pauses[
        previous_true(~words.has(forms.PAIRED) | (words.gaps != NO_GAP))[:-1]
    ]
    cuts = reading.sentence_starts | (reading.edu_starts | after_pause) & apart
    cuts |= reading.edu_starts & shifted(is_punct & ~words.has(forms.PAUSE))
    units = bounds_from_starts(cuts)
    sentence_ids = reading.sentence_ids(units)
    first = np.repeat(np.arange(len(units)), MAX_UNITS)
    last = np.minimum(first + np.tile(np.arange(MAX_UNITS), len(units)), len(units) - 1)
    together = sentence_ids[first] == sentence_ids[last]
    runs = np.stack([units[first[together], 0], units[last[together], 1]], axis=1)

    runs = runs[span_sums(~is_punct, runs) > 0]
    # "but prices fell" and "that prices fell" stand alone only without their first word.
    opening = next_true(~is_punct)[runs[:, 0]]
    sentences = reading.sentences_of(runs)
    is_inner = words.has(forms.LOWER)[opening] | (opening > sentences[:, 0] + 1)
    linked = words.has(forms.CONNECTIVE)[opening] & is_inner | words.has(forms.COORDINATOR)[opening]
    runs[linked, 0] = opening[linked] + 1
    sizes = span_sums(~is_punct, runs)
    runs = runs[(sizes > 0) & (sizes < span_sums(~is_punct, sentences))]
    runs, passes = apply_merge_rules(reading, runs, min_words)
    return unique_spans(runs[passes])


def leaves_scope_word(reading: Boundaries, spans: Bounds) -> Bools:
    """Which spans leave out a condition, doubt, question mark or negation that may govern them.

    These words are few and the harm is great, so they are not left to the learned check alone.
    """
    words, sentences = reading.words, reading.sentences_of(spans)
    conditions = words.has(forms.CONDITION | forms.DOUBT | forms.QUESTION)
    negation = previous_true(words.has(forms.NEGATION))[spans[:, 0]]
    contrast = previous_true(words.has(forms.CONTRAST))[spans[:, 0]]
    negated = (negation >= sentences[:, 0]) & (negation > contrast)
    # "It would have worked, but ..." says that it did not.
    is_undone = next_true(words.has(forms.CONTRAST))[spans[:, 1]] < sentences[:, 1]
    is_undone &= span_sums(words.has(forms.UNREAL), spans) > 0
    return negated | is_undone | (span_sums(conditions, sentences) > span_sums(conditions, spans))
