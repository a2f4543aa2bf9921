"""A determinantal point process with L = diag(q) S diag(q).

Quality is given as a logit, log(q²): on its own, an item is drawn with probability sigmoid(logit).
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from .arrays import Bools, Floats

_EXHAUSTED = 1e-4  # of an item's variance; less than this is rounding error


def log_likelihood(logits: Tensor, similarity: Tensor, chosen: Tensor) -> Tensor:
    """log P(chosen) = log det(L_chosen) - log det(L + I) (Cho et al. 2020, equation 1).

    similarity: Positive definite, shape (n, n). chosen: A mask, shape (n,).
    """
    logits, similarity = logits.double(), similarity.double()
    quality = (logits / 2).exp()
    kernel = quality[:, None] * similarity * quality
    identity = torch.eye(len(logits), dtype=kernel.dtype, device=kernel.device)
    numerator = logits[chosen].sum() + _log_det(similarity[chosen][:, chosen])
    return numerator - _log_det(kernel + identity)


def _log_det(matrix: Tensor) -> Tensor:
    return 2 * torch.linalg.cholesky(matrix).diagonal().log().sum()


class GreedyMap:
    """Greedy MAP inference by incremental Cholesky, which reads one row of S per chosen item."""

    def __init__(self, logits: Floats, similarity_row: Callable[[int], Floats]) -> None:
        self._logits = logits.astype(np.float64)
        self._gains = self._logits.copy()
        self._similarity_row = similarity_row
        self._variances = np.ones(len(logits))
        self._factors = np.empty((8, len(logits)), dtype=np.float32)
        self._n_chosen = 0

    def best(self) -> tuple[int, float]:
        """The item that adds most to log det(L_chosen), and how much: -inf if none is left."""
        item = int(self._gains.argmax())
        return item, self._gains[item]

    def drop(self, items: int | Bools) -> None:
        self._logits[items] = self._gains[items] = -np.inf

    def choose(self, item: int) -> None:
        if self._n_chosen == len(self._factors):
            self._factors = np.concatenate([self._factors, np.empty_like(self._factors)])
        known = self._factors[: self._n_chosen]
        # einsum stays on one thread, where BLAS would wake its pool for a few microseconds.
        explained = np.einsum("k,kn->n", known[:, item], known)
        factor = (self._similarity_row(item) - explained) / np.sqrt(self._variances[item])
        self._factors[self._n_chosen] = factor
        self._n_chosen += 1
        self._variances -= factor**2
        self.drop(item)
        self.drop(self._variances < _EXHAUSTED)
        self._gains = self._logits + np.log(np.maximum(self._variances, _EXHAUSTED))
