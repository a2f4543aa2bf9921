"""The spans that a language model scores: runs of whole words between punctuation."""

import numpy as np

from ..arrays import Bounds, bounds_from_starts, pack, shifted
from ..reading import Reading
from ..text import forms
from ..text.words import NEW_BLOCK, NO_GAP, Words

_MAX_TOKENS = 48  # the cost of a chunk is cubic in its length


def spans_by_chunk(reading: Reading, min_words: int) -> list[Bounds]:
    """For each chunk that is long enough: every span of at least min_words, in text order."""
    words = reading.words
    is_word_start = words.gaps != NO_GAP
    is_word_end = np.append(words.gaps[1:], NEW_BLOCK) != NO_GAP
    # A hyphen is inside its word.
    is_mark = words.has(forms.PUNCT) & (is_word_start | is_word_end) | words.pauses
    is_edge = reading.sentence_starts | is_mark | shifted(is_mark)
    # The authors' program drops the spans that start or end with "and".
    is_and = np.array([form.text == "and" for form in words.forms], dtype=bool)[words.form_ids]
    can_start = (is_word_start | is_edge) & ~is_and
    can_end = (is_word_end | np.append(is_edge[1:], True)) & ~is_and
    found = []
    for first, last in bounds_from_starts(is_edge).tolist():
        for start, end in first + pack(is_word_start[first:last], _MAX_TOKENS):
            starts, ends = (start + np.flatnonzero(c[start:end]) for c in (can_start, can_end))
            spans = np.stack(np.meshgrid(starts, ends + 1, indexing="ij"), axis=-1).reshape(-1, 2)
            spans = spans[spans[:, 0] < spans[:, 1]]
            spans = spans[(words.count(spans) >= min_words) & reading.edges.readable(spans)]
            if len(spans):
                found.append(spans)
    return found


def span_texts(words: Words, spans: Bounds) -> list[str]:
    """With single spaces for any white space."""
    chars = zip(words.chars[spans[:, 0], 0], words.chars[spans[:, 1] - 1, 1], strict=True)
    return [" ".join(words.text[start:end].split()) for start, end in chars]
