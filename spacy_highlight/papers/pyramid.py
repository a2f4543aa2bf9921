"""The inverted-pyramid classifier (Cho et al. 2020, section 3.2).

It learns whether a summary sentence is paired with the top of its article or with the bottom.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..models.network import Network
from ..models.precision import training_precision
from .pretrained import Bert

PARAGRAPH = 5  # sentences
WIDTH = 32

Pair = tuple[str, str]  # a sentence or a segment, and a paragraph


class Pyramid(Network):
    def __init__(self) -> None:
        super().__init__()
        self.bert = Bert()
        self.hidden = nn.LazyLinear(WIDTH)
        self.output = nn.Sequential(nn.Dropout(0.1), nn.Linear(WIDTH, 2))

    def embed(self, pairs: Sequence[Pair]) -> Tensor:
        """RETURNS: The vectors that feed the softmax, shape (n_pairs, WIDTH)."""
        encodings = self.bert.tokenizer.encode_batch(list(pairs))
        ids, intervals, mask = (
            nn.utils.rnn.pad_sequence(
                [self.tensor(getattr(encoding, field)) for encoding in encodings], batch_first=True
            )
            for field in ("ids", "type_ids", "attention_mask")
        )
        with training_precision():
            states = self.bert(ids, intervals, mask)
        return self.hidden(states[:, 0].float()).tanh()

    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        """RETURNS: The logits of bottom and top, shape (n_pairs, 2)."""
        return self.output(self.embed(pairs))

    def loss(self, batch: Sequence[tuple[Pair, bool]]) -> Tensor:
        pairs, is_top = zip(*batch, strict=True)
        return nn.functional.cross_entropy(self(pairs), self.tensor(is_top, torch.long))


def make_pairs(sentences: list[str], summary: list[str]) -> list[tuple[Pair, bool]]:
    """Each summary sentence with the top paragraph (True) and with the bottom one (False)."""
    if len(sentences) < 2:
        return []
    size = min(PARAGRAPH, len(sentences) // 2)
    return [
        # A copy of the sentence in the paragraph would give the answer away.
        ((line, " ".join(s for s in paragraph if s.rstrip(" .") != line.rstrip(" ."))), is_top)
        for line in summary
        for paragraph, is_top in ((sentences[:size], True), (sentences[-size:], False))
    ]
