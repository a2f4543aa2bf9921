"""Static word vectors, copied into the selector so that they are saved with it."""

from typing import Any

import numpy as np
import torch
from spacy.strings import hash_string  # type: ignore[attr-defined]
from torch import Tensor, nn

from ..arrays import Bounds, running_total, span_members
from ..text import forms
from ..text.words import Words
from .pretrained import load_pipeline


class StaticVectors(nn.Module):
    table: Tensor  # the last row is zero, for unknown words
    hashes: Tensor  # of the words, sorted
    rows: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(1, width))
        self.register_buffer("hashes", torch.zeros(0, dtype=torch.long))
        self.register_buffer("rows", torch.zeros(0, dtype=torch.long))

    def fetch(self, name: str) -> None:
        vectors = load_pipeline(name).vocab.vectors
        if not vectors.key2row:
            raise ValueError(
                f"{name} has no word vectors. Set `vectors` to a pipeline that has, such as "
                "en_core_web_md (`python -m spacy download en_core_web_md`)."
            )
        if vectors.shape[1] != self.table.shape[1]:
            raise ValueError(f"vector_width must be {vectors.shape[1]}, the width of {name}.")
        device = self.table.device
        self.table = nn.functional.pad(torch.as_tensor(vectors.data, device=device), (0, 0, 0, 1))
        hashes = np.fromiter(vectors.key2row, np.uint64).view(np.int64)
        self.hashes, order = torch.as_tensor(hashes, device=device).sort()
        self.rows = torch.tensor(list(vectors.key2row.values()), device=device)[order]

    def forward(self, words: Words, spans: Bounds) -> Tensor:
        """The mean vector of each span, shape (n_spans, width)."""
        device = self.table.device
        rows = self._find(words.forms)[torch.as_tensor(words.form_ids, device=device)]
        members = torch.as_tensor(span_members(spans)[1], device=device)
        offsets = torch.as_tensor(running_total(spans[:, 1] - spans[:, 0])[:-1], device=device)
        return nn.functional.embedding_bag(rows[members], self.table, offsets, mode="mean")

    def _find(self, found: list[forms.Form]) -> Tensor:
        hashes = np.array([hash_string(form.text) for form in found], np.uint64).view(np.int64)
        wanted = torch.as_tensor(hashes, device=self.table.device)
        places = torch.searchsorted(self.hashes, wanted).clamp(max=len(self.hashes) - 1)
        return torch.where(self.hashes[places] == wanted, self.rows[places], len(self.table) - 1)

    def _load_from_state_dict(self, state: dict[str, Tensor], prefix: str, *args: Any) -> None:
        for name, buffer in self.named_buffers():
            buffer.resize_(state[prefix + name].shape)
        super()._load_from_state_dict(state, prefix, *args)
