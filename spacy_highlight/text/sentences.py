"""Turn the reader's scores into sentence starts."""

import numpy as np

from ..arrays import Bools, Floats, Ints, bounds_from_starts, previous_true, shifted
from . import forms
from .words import NEW_BLOCK, NO_GAP, Words

MAX_TOKENS = 256
# Logits. In a transcript without punctuation the reader is seldom sure.
_SURE, _LIKELY_ENOUGH = 2.0, -1.5
_LONGEST_LINE = 20  # tokens of a heading or list item, which needs no full stop


def decide_sentence_starts(words: Words, logits: Floats, preset: Ints) -> Bools:
    """preset: Token.sent_start (1, 0 or -1) for every token of the Doc. It overrules the logits.

    A false start can part a clause from what governs it, so punctuation must agree with the
    reader wherever the text has punctuation.
    """
    is_terminal = words.has(forms.TERMINAL)
    last_solid = previous_true(~words.has(forms.PAIRED))[:-1]
    after_stop = is_terminal[last_solid]
    punctuated = (np.bincount(words.block_ids, weights=is_terminal) > 0)[words.block_ids]
    is_run_on = ~punctuated & (np.bincount(words.block_ids) > _LONGEST_LINE)[words.block_ids]
    starts = logits > np.select([after_stop, is_run_on], [0, _LIKELY_ENOUGH], _SURE)
    starts &= after_stop | ~(punctuated & words.has(forms.LOWER))
    starts &= (words.gaps != NO_GAP) | (shifted(is_terminal) & words.has(forms.CAPITAL))
    starts &= ~words.has(forms.COLON)[last_solid] & ~words.has(forms.TERMINAL)

    preset = preset.copy()
    preset[:1] = 0  # spaCy sets this one by itself
    given = np.diff(np.cumsum(preset == 1)[words.token_ids], prepend=0) > 0
    starts = starts & (preset[words.token_ids] == 0) | given | (words.gaps == NEW_BLOCK)

    # A run-on of any length is split where a sentence is most likely to start.
    sentences = bounds_from_starts(starts)
    for start, end in sentences[sentences[:, 1] - sentences[:, 0] > MAX_TOKENS].tolist():
        while end - start > MAX_TOKENS:
            reach = slice(start + MAX_TOKENS // 4, start + MAX_TOKENS)
            start = reach.start + int(
                np.argmax(logits[reach] - 100 * (words.gaps[reach] == NO_GAP))
            )
            starts[start] = True
    return starts
