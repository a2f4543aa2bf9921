"""Spans as weighted bags of stems, and the similarity that follows from them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from .arrays import Bounds, Floats, Ints, running_total, span_members
from .models.lexicon import Lexicon
from .text import forms
from .text.words import Words

_FUNCTION_WORD_WEIGHT = 0.15


class Terms:
    """The stems of some texts, and their TF-IDF in the spans of those texts."""

    def __init__(self, texts: Sequence[Words], spans: Sequence[Bounds], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.stems, first, self.ids = np.unique(
            np.concatenate([words.stems for words in texts]), return_index=True, return_inverse=True
        )
        all_forms = [form for words in texts for form in words.forms]
        form_offsets = running_total(np.array([len(words.forms) for words in texts]))
        form_ids = np.concatenate(
            [w.form_ids + at for w, at in zip(texts, form_offsets, strict=False)]
        )
        self.forms = [all_forms[i] for i in form_ids[first].tolist()]
        self.flags = np.array([form.flags for form in self.forms], dtype=np.int64)
        self.weights = informativeness(self.forms, lexicon)
        self.offsets = running_total(np.array([len(words) for words in texts]))
        self.spans = np.concatenate([s + at for s, at in zip(spans, self.offsets, strict=False)])

    @cached_property
    def originals(self) -> Ints:
        """The numbers of the texts that are neither empty nor a copy of an earlier one."""
        texts = np.split(self.ids, self.offsets[1:-1])
        first = {ids.tobytes(): i for i, ids in reversed(list(enumerate(texts))) if len(ids)}
        return np.array(sorted(first.values()))

    @cached_property
    def vectors(self) -> Floats:
        return unit_rows(self._lexicon(self.forms).cpu().numpy())

    @cached_property
    def tfidf(self) -> csr_array:
        """Rows of unit length, shape (n_spans, n_stems). A stem counts once in a span."""
        owner, position = span_members(self.spans)
        owner, stem = np.divmod(
            np.unique(owner * len(self.stems) + self.ids[position]), len(self.stems)
        )
        values = self.weights[stem]
        norms = np.sqrt(np.bincount(owner, values**2, len(self.spans))).clip(min=1e-6)
        starts = running_total(np.bincount(owner, minlength=len(self.spans)))
        shape = len(self.spans), len(self.stems)
        return csr_array(((values / norms[owner]).astype(np.float32), stem, starts), shape=shape)


class Similarity:
    """The two cosines that S mixes, among some of the spans. Both are positive semi-definite."""

    def __init__(self, terms: Terms, rows: slice | np.ndarray) -> None:
        self._tfidf = terms.tfidf[rows]
        self._embeddings = unit_rows(self._tfidf @ terms.vectors)

    def matrices(self) -> tuple[Floats, Floats]:
        """RETURNS: The TF-IDF cosines and the embedding cosines."""
        return (self._tfidf @ self._tfidf.T).toarray(), self._embeddings @ self._embeddings.T

    def row(self, span: int, embedding_share: float) -> Floats:
        entries = slice(*self._tfidf.indptr[span : span + 2])
        dense = np.zeros(self._tfidf.shape[1], dtype=np.float32)
        dense[self._tfidf.indices[entries]] = self._tfidf.data[entries]
        embedded = np.einsum("nd,d->n", self._embeddings, self._embeddings[span])
        return (1 - embedding_share) * (self._tfidf @ dense) + embedding_share * embedded


def informativeness(found: Sequence[forms.Form], lexicon: Lexicon) -> Floats:
    """An inverse document frequency from 0 to 1, estimated from the rank in the vocabulary."""
    flags = np.array([form.flags for form in found], dtype=np.int64)
    rarity = np.log(np.clip(lexicon.ranks(found) - 1900, 200, None)) / np.log(30_000)
    rarity[flags & forms.NUMBER > 0] = 0.8
    matters = flags & (forms.CONTENT | forms.NEGATION) > 0
    return np.where(matters, rarity, _FUNCTION_WORD_WEIGHT * (flags & forms.ALNUM > 0))


def unit_rows(matrix: Floats) -> Floats:
    return matrix / np.sqrt(np.einsum("nd,nd->n", matrix, matrix)).clip(min=1e-6)[:, None]
