"""Choose highlights under a budget: no overlap, nothing said twice."""

import heapq
from collections import defaultdict
from functools import partial

import numpy as np

from .arrays import Floats, Ints
from .dpp import GreedyMap
from .terms import Similarity, Terms

# Exact inference costs n_spans * n_chosen². Past this size the kernel is block-diagonal, and only
# the check for repeats reaches from one block to another.
_EXACT_CELLS = 200_000
_BLOCK = 512
# The end of a budget stays unspent if all that fits is this many logits below what did not.
_FILLER_MARGIN = 2.5
_REPEATED_SHARE = 0.7


def select(
    terms: Terms,
    logits: Floats,
    lengths: Ints,
    *,
    max_words: int,
    max_highlights: int | None,
    embedding_share: float | None,
) -> list[int]:
    """Choose among `terms.spans`. RETURNS: Their indices, best first.

    logits: log(q²) of each span; -inf rules it out.
    lengths: Words in each span.
    embedding_share: The weight of embeddings in S. None ignores similarity, which gives top-k.
    """
    n_spans = len(logits)
    max_highlights = max_highlights or n_spans
    expected = min(max_highlights, max_words / max(lengths.mean(), 1))
    size = n_spans if n_spans * expected <= _EXACT_CELLS else _BLOCK
    blocks = {
        start: _make_block(terms, logits, slice(start, start + size), embedding_share)
        for start in range(0, n_spans, size)
    }
    queue = [(-block.best()[1], start) for start, block in blocks.items()]
    heapq.heapify(queue)
    is_taken = np.zeros(len(terms.ids), dtype=bool)
    said = None if embedding_share is None else _Said(terms)
    chosen: list[int] = []
    floor = -np.inf
    while len(chosen) < max_highlights:
        start = queue[0][1]
        block = blocks[start]
        item, gain = block.best()
        if gain <= floor:
            break
        span = start + item
        place = slice(*terms.spans[span])
        if is_taken[place].any() or (said and said.repeats(span)):
            block.drop(item)
        elif lengths[span] > max_words:
            floor = max(floor, gain - _FILLER_MARGIN) if chosen else floor
            block.drop(lengths[start : start + size] > max_words)
        else:
            block.choose(item)
            chosen.append(span)
            is_taken[place] = True
            max_words -= lengths[span]
            if said:
                said.add(span)
        heapq.heapreplace(queue, (-block.best()[1], start))
    return chosen


def _make_block(terms: Terms, logits: Floats, rows: slice, share: float | None) -> GreedyMap:
    if share is None:
        return GreedyMap(logits[rows], lambda _: np.zeros(len(logits[rows])))
    return GreedyMap(logits[rows], partial(Similarity(terms, rows).row, embedding_share=share))


class _Said:
    """An index of the chosen spans. A DPP only discourages a repeat; this forbids it."""

    def __init__(self, terms: Terms) -> None:
        self._tfidf = terms.tfidf
        self._weights = (terms.weights**2).tolist()
        self._counts = np.bincount(terms.ids).tolist()
        self._by_stem: dict[int, list[tuple[frozenset[int], float]]] = defaultdict(list)
        self._seen: set[frozenset[int]] = set()

    def add(self, span: int) -> None:
        stems, _ = bag = self._bag(span)
        self._seen.add(stems)
        for stem in stems:
            self._by_stem[stem].append(bag)

    def repeats(self, span: int) -> bool:
        stems, weight = self._bag(span)
        known = (stem for stem in stems if stem in self._by_stem and self._weights[stem])
        # A repeat shares its rarest stems, so a few short lists stand in for all that is chosen.
        for stem in heapq.nsmallest(2, known, key=self._counts.__getitem__):
            for other, other_weight in self._by_stem[stem][-16:]:
                shared = sum(map(self._weights.__getitem__, stems & other))
                # A long span may hold a very short one and still be new.
                if shared >= _REPEATED_SHARE * min(weight, max(other_weight, weight / 2)):
                    return True
        return stems in self._seen

    def _bag(self, span: int) -> tuple[frozenset[int], float]:
        stems = self._tfidf.indices[slice(*self._tfidf.indptr[span : span + 2])].tolist()
        return frozenset(stems), sum(map(self._weights.__getitem__, stems))
