"""The learned check that a span is a complete clause and true to its sentence."""

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Bounds, Floats
from .precision import one_thread

_EDGE_WIDTH, _CUE_WIDTH, _HIDDEN_WIDTH = 32, 48, 128
_BATCH = 2048


class SpanJudge(nn.Module):
    """Looks at a span's edges, and counts learned cues before it, in it and after it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.edges = nn.Linear(width, _EDGE_WIDTH)
        self.cues = nn.Linear(width, _CUE_WIDTH)
        self.output = nn.Sequential(
            nn.Linear(4 * _EDGE_WIDTH + 3 * _CUE_WIDTH, _HIDDEN_WIDTH),
            nn.GELU(),
            nn.Linear(_HIDDEN_WIDTH, 1),
        )

    def forward(self, states: Tensor, spans: Bounds, sentences: Bounds) -> Tensor:
        """RETURNS: A logit for each span, which lies in the same row of `sentences`."""
        marks = np.stack([sentences[:, 0], *spans.T, np.maximum(sentences[:, 1], spans[:, 1])], 1)
        first, start, end, last = (cuts := torch.as_tensor(marks, device=states.device)).T
        totals = nn.functional.pad(self.cues(states).relu().cumsum(0), (0, 0, 1, 0))
        counts = nn.functional.embedding(cuts, totals).diff(dim=1).clamp(min=0).log1p()
        # Row 0 stands for the nothing that lies beyond the sentence.
        edges = nn.functional.pad(self.edges(states), (0, 0, 1, 0))
        rows = torch.stack([start * (start > first), start + 1, end, (end + 1) * (end < last)], 1)
        features = [nn.functional.embedding(rows, edges).flatten(1), counts.flatten(1)]
        return self.output(torch.cat(features, dim=1))[:, 0]

    @torch.inference_mode()
    def predict(self, states: Tensor, spans: Bounds, sentences: Bounds) -> Floats:
        """Probabilities. Spans in text order cost least."""
        probabilities = np.zeros(len(spans), dtype=np.float32)
        with one_thread():
            for i in range(0, len(spans), _BATCH):
                part = slice(i, i + _BATCH)
                low, high = sentences[part].min(), max(sentences[part].max(), spans[part].max())
                logits = self(states[low:high].float(), spans[part] - low, sentences[part] - low)
                probabilities[part] = logits.sigmoid().cpu().numpy()
        return probabilities
