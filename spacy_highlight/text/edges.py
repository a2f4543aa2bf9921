"""Give spans clean edges: no stray punctuation, and quotes and brackets in pairs."""

import numpy as np

from ..arrays import Bools, Bounds, Ints, next_true, previous_true, span_sums
from . import forms
from .words import NO_GAP, Words

_OPENER_OF = {")": "(", "]": "[", "}": "{", '"': '"', "'": "'", "''": "''"}


class Edges:
    def __init__(self, words: Words, sentence_starts: Bools) -> None:
        self.words = words
        pairs = _find_pairs(words, np.cumsum(sentence_starts))
        # The innermost pair that is open before each position.
        self.enclosing = np.zeros(len(words) + 1, dtype=np.int64)
        is_opener, is_closer = np.zeros((2, len(words)), dtype=bool)
        for opener, closer in sorted(pairs):
            self.enclosing[opener + 1 : closer + 1] = opener + 1
            is_opener[opener] = is_closer[closer] = True
        is_solid = ~words.has(forms.PUNCT)
        self._next_solid = next_true(is_solid)
        self._next_opening = next_true(is_solid | is_opener)
        # Without its question mark, a question can read as a claim.
        ends_text = is_solid | words.has(forms.QUESTION)
        self._last_solid = previous_true(ends_text)
        self._last_closing = previous_true(ends_text | is_closer)

    def trim(self, spans: Bounds) -> tuple[Bounds, Bools]:
        """RETURNS: The tightest balanced form of each span, and which spans have one."""
        starts = (self._next_opening[spans[:, 0]], self._next_solid[spans[:, 0]])
        ends = (self._last_closing[spans[:, 1]] + 1, self._last_solid[spans[:, 1]] + 1)
        trimmed = np.stack([starts[0], ends[0]], axis=1)
        balanced = np.zeros(len(spans), dtype=bool)
        for start in starts:
            for end in ends:
                fits = self.enclosing[start] == self.enclosing[end]
                trimmed[fits, 0], trimmed[fits, 1] = start[fits], end[fits]
                balanced |= fits
        return trimmed, balanced

    def readable(self, spans: Bounds) -> Bools:
        """Which trimmed spans hold a word, and nothing that is too long to be one."""
        return (span_sums(self.words.has(forms.ALNUM), spans) > 0) & ~self.words.unreadable(spans)

    def clean(self, spans: Bounds) -> Bounds:
        """Trim spans, and drop those with nothing to read."""
        trimmed, _ = self.trim(spans)
        return trimmed[self.readable(trimmed)]


def _find_pairs(words: Words, sentence_ids: Ints) -> list[tuple[int, int]]:
    pairs = []
    stack: list[tuple[str, int]] = []
    for i in np.flatnonzero(words.has(forms.PAIRED)).tolist():
        if stack and sentence_ids[stack[-1][1]] != sentence_ids[i]:
            stack.clear()
        mark = words.forms[words.form_ids[i]].text
        follows_word = words.gaps[i] == NO_GAP and not words.flags[i - 1] & forms.PAUSE
        precedes_word = i + 1 < len(words) and words.gaps[i + 1] == NO_GAP
        can_open = mark in "([{" or (mark not in ")]}" and precedes_word and not follows_word)
        waiting = [depth for depth, (seen, _) in enumerate(stack) if seen == _OPENER_OF.get(mark)]
        if waiting and not (can_open and mark == "'"):
            pairs.append((stack[waiting[-1]][1], i))
            del stack[waiting[-1] :]
        elif can_open:
            stack.append((mark, i))
    return pairs
