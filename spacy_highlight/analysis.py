"""All that selection needs to know of a Doc, so that a new budget or question costs no new pass."""

from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Bounds, Floats, next_true, rows_holding, span_sums
from .models.selector import Scores, Source
from .text import forms
from .text.furniture import find_furniture
from .text.words import Words

# In logits. ROUGE is blind to these faults, so the quality model cannot learn them.
_FRAGMENT_PENALTY = 4.0
_PRONOUN_PENALTY = 0.5


@dataclass
class Analysis:
    """The arrays but `sentences` have one row per segment."""

    words: Words
    sentences: Bounds
    segments: Bounds
    tokens: Bounds  # the segments as offsets in the Doc
    scores: Scores
    penalties: Floats
    is_furniture: Bools

    @property
    def homes(self) -> Bounds:
        """The sentence of each segment."""
        return self.sentences[rows_holding(self.sentences, self.segments)]

    @property
    def is_cut(self) -> Bools:
        """Which segments leave out a word of their sentence."""
        is_word = self.words.has(forms.ALNUM)
        return span_sums(is_word, self.segments) < span_sums(is_word, self.homes)


def analyse(source: Source, tokens: Bounds, scores: Scores) -> Analysis:
    reading, words, segments = source.reading, source.reading.words, source.segments
    doubt = np.clip(0.8 - reading.self_contained(segments), 0, None) / 0.8
    opening = next_true(words.has(forms.ALNUM))[segments[:, 0]].clip(max=len(words) - 1)
    # The pronoun may follow a link: "But he ...".
    opening = (opening + words.has(forms.CONNECTIVE)[opening]).clip(max=len(words) - 1)
    penalties = _FRAGMENT_PENALTY * doubt + _PRONOUN_PENALTY * words.has(forms.PRONOUN)[opening]
    furniture = np.zeros(len(segments), dtype=bool)
    if len(segments):
        furniture = find_furniture(words, reading.sentences)[reading.sentence_ids(segments)]
    return Analysis(words, reading.sentences, segments, tokens, scores, penalties, furniture)
