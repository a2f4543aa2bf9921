"""Fill a short word budget well.

Greedy selection spends such a budget on two long spans and a scrap. A beam search over the DPP's
shortlist finds the set that is expected to share most with a summary.
"""

import numpy as np

from .arrays import Bounds, Floats, Ints, overlaps, span_members
from .terms import Terms
from .text import forms

MAX_SPANS = 40  # a set is a bit mask
_BEAM_WIDTH = 8
_PAIR_WEIGHT = 2.0
# A word that a summary uses with probability p is used once more with this share of p.
_REUSE = 0.5


def pack_budget(
    terms: Terms, hits: Floats, spans: Bounds, lengths: Ints, worth: Floats, max_words: int
) -> Ints:
    """RETURNS: The rows of the spans that together have the best expected F-score.

    hits: Shape (n_tokens, 2): how likely each word, and its pair with the next, is in a summary.
    worth: A factor on each span's gain.
    """
    # Several documents have more to say, so less of the budget is worth leaving unspent.
    summary_length = max_words * len(terms.originals)
    values, decay = _expected_matches(terms, hits, spans)
    gains = (1 - decay.T) * worth.astype(np.float32)
    bits = 1 << np.arange(len(spans))
    clashes = overlaps(spans, spans) @ bits

    sets, sizes, totals = np.zeros(1, np.int64), np.zeros(1, np.int64), np.zeros(1)
    unmatched = values[None]
    best_score, best_set = 0.0, 0
    while True:
        fits = (sets[:, None] & clashes == 0) & (sizes[:, None] + lengths <= max_words)
        if not fits.any():
            return np.flatnonzero(best_set & bits)
        parent, added = fits.nonzero()
        totals = totals[parent] + np.einsum("bk,kn->bn", unmatched, gains)[parent, added]
        sets, sizes = sets[parent] | bits[added], sizes[parent] + lengths[added]
        scores = totals / (sizes + summary_length)
        distinct = np.unique(sets, return_index=True)[1]
        kept = distinct[np.argsort(-scores[distinct], kind="stable")[:_BEAM_WIDTH]]
        sets, sizes, totals = sets[kept], sizes[kept], totals[kept]
        unmatched = unmatched[parent[kept]] * decay[added[kept]]
        best_score, best_set = max((best_score, best_set), (scores[kept[0]], sets[0]))


def _expected_matches(terms: Terms, hits: Floats, spans: Bounds) -> tuple[Floats, Floats]:
    """RETURNS: The matches on offer for each word and word pair, and the share of them that each
    span leaves for others, shape (n_spans, n_keys).
    """
    owner, position = span_members(spans)
    is_word = terms.flags[terms.ids[position]] & forms.ALNUM > 0
    owner, position = owner[is_word], position[is_word]
    stems, n_stems = terms.ids[position], len(terms.stems)
    paired = np.flatnonzero(owner[1:] == owner[:-1])
    pairs = (stems[paired] + 1) * n_stems + stems[paired + 1]
    keys, key_ids = np.unique(np.concatenate([stems, pairs]), return_inverse=True)
    chances = np.concatenate([hits[position, 0], hits[position[paired], 1]])
    chance = np.bincount(key_ids, chances) / np.bincount(key_ids)
    cells = np.concatenate([owner, owner[paired]]) * len(keys) + key_ids
    counts = np.bincount(cells, minlength=len(spans) * len(keys)).reshape(len(spans), -1)
    again = _REUSE * chance + 1e-6
    values = np.where(keys < n_stems, 1, _PAIR_WEIGHT) * chance / (1 - again)
    return values.astype(np.float32), np.exp(counts * np.log(again), dtype=np.float32)
