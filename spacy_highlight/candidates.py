"""The segments of the documents that share a budget, and the choice among them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .analysis import Analysis
from .arrays import Bools, Floats, Ints, overlaps
from .budget import Budget
from .consensus import agreement
from .models.lexicon import Lexicon
from .packing import MAX_SPANS, pack_budget
from .selection import select
from .terms import Terms

# In logits, chosen on the dev splits.
_AGREEMENT_WEIGHT = 8.0
# The logits favour short spans a little by themselves, and expected overlap does not.
_WHOLE_PENALTY, _WHOLE_PENALTY_IN_PACKING = 0.4, 0.95
# Beyond this many words, the few that greedy selection wastes no longer matter.
_SHORT_BUDGET = 120
_SHORTLIST = 3  # budgets
_WORTH_OF_QUALITY, _WORTH_OF_BONUS = 0.15, 0.2  # from logits to the log of a factor on a gain


class Candidates:
    """embedding_share: The weight of embeddings in S. None gives plain top-k selection.

    Both ways to choose return the chosen segments, best first, and the logits of all.
    """

    def __init__(
        self, analyses: Sequence[Analysis], lexicon: Lexicon, embedding_share: float | None
    ) -> None:
        self.terms = Terms([a.words for a in analyses], [a.segments for a in analyses], lexicon)
        self._analyses = analyses
        self._embedding_share = embedding_share
        self._lengths = np.concatenate([a.words.count(a.segments) for a in analyses])
        self._penalties = np.concatenate([a.penalties for a in analyses])
        self._n_words = sum(a.words.n_words for a in analyses)

    def answer(self, relevance: Floats, budget: Budget) -> tuple[list[int], Floats]:
        # A list item or a sentence that opens with "he" may well be the answer.
        return self._choose(relevance - self._penalties / 4, budget)

    def summarize(self, budget: Budget) -> tuple[list[int], Floats]:
        quality = np.concatenate([a.scores.logits for a in self._analyses])
        hits = [a.scores.hits for a in self._analyses if a.scores.hits is not None]
        if len(hits) < len(self._analyses) or self._embedding_share is None:
            return self._choose(quality, budget)
        is_whole = ~np.concatenate([a.is_cut for a in self._analyses])
        bonus = _AGREEMENT_WEIGHT * agreement(self.terms) - self._penalties
        logits = self._rule_out(quality + bonus - _WHOLE_PENALTY * is_whole)
        max_words = self._limit(logits, budget)
        if budget.max_highlights or max_words > min(_SHORT_BUDGET, self._n_words / 2):
            return self._select(logits, max_words, budget.max_highlights), logits
        bonus -= _WHOLE_PENALTY_IN_PACKING * is_whole
        worth = np.exp(_WORTH_OF_QUALITY * quality + _WORTH_OF_BONUS * bonus)
        rows = self._pack(self._rule_out(quality + bonus), np.concatenate(hits), worth, max_words)
        is_packed = np.isin(np.arange(len(logits)), rows)
        return self._select(np.where(is_packed, logits, -np.inf), max_words, None), logits

    def _choose(self, logits: Floats, budget: Budget) -> tuple[list[int], Floats]:
        logits = self._rule_out(logits)
        return self._select(logits, self._limit(logits, budget), budget.max_highlights), logits

    def _pack(self, logits: Floats, hits: Floats, worth: Floats, max_words: int) -> Ints:
        spans, lengths = self.terms.spans, self._lengths
        logits = np.where(lengths <= max_words, logits, -np.inf)
        # The shortlist holds what the DPP would choose with more room, in all its lengths.
        picks = spans[self._select(logits, _SHORTLIST * max_words, None)]
        rows = np.flatnonzero(overlaps(spans, picks).any(axis=1) & (logits > -np.inf))
        rows = rows[np.argsort(-logits[rows], kind="stable")[:MAX_SPANS]]
        if not len(rows):
            return rows
        best = pack_budget(self.terms, hits, spans[rows], lengths[rows], worth[rows], max_words)
        return rows[best]

    def _rule_out(self, logits: Floats) -> Floats:
        return np.where(self._is_allowed, logits, -np.inf)

    @cached_property
    def _is_allowed(self) -> Bools:
        """Not copies of a document, nor furniture unless there is nothing else."""
        owners = np.repeat(range(len(self._analyses)), [len(a.segments) for a in self._analyses])
        is_original = np.isin(owners, self.terms.originals)
        is_prose = is_original & ~np.concatenate([a.is_furniture for a in self._analyses])
        return is_prose if is_prose.any() else is_original

    def _limit(self, logits: Floats, budget: Budget) -> int:
        return budget.words(self._n_words, self._lengths[logits.argmax()])

    def _select(self, logits: Floats, max_words: int, max_highlights: int | None) -> list[int]:
        return select(
            self.terms,
            logits,
            self._lengths,
            max_words=max_words,
            max_highlights=max_highlights,
            embedding_share=self._embedding_share,
        )
