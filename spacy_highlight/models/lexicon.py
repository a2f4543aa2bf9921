"""Frozen word vectors: MiniLM's piece embeddings, summed over the pieces of each token."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor, nn

from ..arrays import Ints, running_total
from ..text.forms import Form
from .precision import quantize_rows

N_PIECES, WIDTH = 30522, 384
_VOCABULARY_BYTES = 240_000
_MAX_PIECES = 8


class Lexicon(nn.Module):
    table: Tensor
    scales: Tensor
    vocabulary: Tensor  # the pieces as UTF-8 lines, so that they are saved with the weights

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(N_PIECES, WIDTH, dtype=torch.int8))
        self.register_buffer("scales", torch.zeros(N_PIECES, 1))
        self.register_buffer("vocabulary", torch.zeros(_VOCABULARY_BYTES, dtype=torch.uint8))
        self._split: Callable[[str], list[int]] | None = None

    def fill(self, pieces: list[str], embeddings: Tensor) -> None:
        self.table[:], self.scales[:] = quantize_rows(embeddings)
        lines = "\n".join(pieces).encode().ljust(_VOCABULARY_BYTES, b"\0")
        self.vocabulary[:] = torch.frombuffer(bytearray(lines), dtype=torch.uint8)

    def forward(self, forms: Sequence[Form]) -> Tensor:
        """RETURNS: Shape (n_forms, WIDTH)."""
        pieces = self._pieces(forms)
        counts = np.fromiter(map(len, pieces), np.int64, len(pieces))
        ids, offsets, weights = (
            torch.as_tensor(values, device=self.table.device)
            for values in (
                np.fromiter(chain.from_iterable(pieces), np.int64),
                running_total(counts)[:-1],
                np.repeat(counts**-0.5, counts).astype(np.float32),
            )
        )
        rows = torch.arange(len(ids), device=ids.device)
        weights = weights * self.scales[ids, 0]
        table = self.table.index_select(0, ids).float()
        return nn.functional.embedding_bag(
            rows, table, offsets, mode="sum", per_sample_weights=weights
        )

    def ranks(self, forms: Sequence[Form]) -> Ints:
        """Low for common words: the vocabulary is in order of frequency."""
        return np.array([ids[0] if len(ids) == 1 else N_PIECES for ids in self._pieces(forms)])

    def _pieces(self, forms: Sequence[Form]) -> list[list[int]]:
        if self._split is None:
            self._split = _make_splitter(self.vocabulary)
        return list(map(self._split, [form.text for form in forms]))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_split": None}


def _make_splitter(vocabulary: Tensor) -> Callable[[str], list[int]]:
    pieces = vocabulary.cpu().numpy().tobytes().rstrip(b"\0").decode().split("\n")
    tokenizer = Tokenizer(models.WordPiece({piece: i for i, piece in enumerate(pieces)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    unknown = [pieces.index("[UNK]")]

    @lru_cache(maxsize=50_000)
    def split(text: str) -> list[int]:
        return tokenizer.encode(text).ids[:_MAX_PIECES] or unknown

    return split
