"""The segments of the documents that share a budget, and the choice among them."""

from collections.abc import Sequence

import numpy as np

from .analysis import Analysis
from .arrays import Floats
from .budget import Budget
from .consensus import agreement
from .models.lexicon import Lexicon
from .packing import MAX_SPANS, pack_budget
from .selection import select
from .terms import Terms

_AGREEMENT_WEIGHT = 15.0
# Beyond this many words, the few that greedy selection wastes no longer matter.
_SHORT_BUDGET = 120
_SHORTLIST = 4  # budgets
_CUT_BONUS = 1.3  # at a like expected overlap, a reader prefers a part of a sentence
_LOGITS_PER_E_FOLD = 10.0  # how a penalty in logits becomes a factor on a span's gain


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
        logits = self._rule_out(relevance - self._penalties / 4)
        return self._select(logits, self._limit(logits, budget), budget.max_highlights), logits

    def summarize(self, budget: Budget) -> tuple[list[int], Floats]:
        logits = np.concatenate([a.scores.logits for a in self._analyses])
        hits = [a.scores.hits for a in self._analyses if a.scores.hits is not None]
        refines = len(hits) == len(self._analyses) and self._embedding_share is not None
        bonus = _AGREEMENT_WEIGHT * agreement(self.terms) - self._penalties if refines else 0
        logits = allowed = self._rule_out(logits + bonus)
        max_words = self._limit(logits, budget)
        is_short = max_words <= min(_SHORT_BUDGET, self._n_words / 2)
        if refines and is_short and not budget.max_highlights:
            is_cut = np.concatenate([a.is_cut for a in self._analyses])
            worth = np.exp((bonus + _CUT_BONUS * is_cut) / _LOGITS_PER_E_FOLD)
            allowed = self._pack(logits, np.concatenate(hits), worth, max_words)
        return self._select(allowed, max_words, budget.max_highlights), logits

    def _pack(self, logits: Floats, hits: Floats, worth: Floats, max_words: int) -> Floats:
        """RETURNS: The logits, with all but the best set ruled out."""
        spans, lengths = self.terms.spans, self._lengths
        logits = np.where(lengths <= max_words, logits, -np.inf)
        # The shortlist holds what the DPP would choose with more room, in all its lengths.
        picks = spans[self._select(logits, _SHORTLIST * max_words, None)]
        overlaps = (spans[:, :1] < picks[:, 1]) & (picks[:, 0] < spans[:, 1:])
        rows = np.flatnonzero(overlaps.any(axis=1) & (logits > -np.inf))
        rows = rows[np.argsort(-logits[rows], kind="stable")[:MAX_SPANS]]
        if len(rows):
            best = pack_budget(self.terms, hits, spans[rows], lengths[rows], worth[rows], max_words)
            logits[~np.isin(np.arange(len(logits)), rows[best])] = -np.inf
        return logits

    def _rule_out(self, logits: Floats) -> Floats:
        """Copies of a document, and furniture unless there is nothing else."""
        owners = np.repeat(range(len(self._analyses)), [len(a.segments) for a in self._analyses])
        is_original = np.isin(owners, self.terms.originals)
        is_prose = is_original & ~np.concatenate([a.is_furniture for a in self._analyses])
        return np.where(is_prose if is_prose.any() else is_original, logits, -np.inf)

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
