"""The shipped encoder: the first two layers of MiniLM, narrowed, with one position per token."""

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Bounds, span_members
from .lexicon import WIDTH
from .precision import FastLinear

WINDOW = 80
_GROUP = 4
N_LAYERS, N_HEADS, HIDDEN_WIDTH = 2, 12, 512


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.positions = nn.Embedding(WINDOW, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(N_LAYERS))

    def forward(self, vectors: Tensor, windows: Bounds) -> Tensor:
        """vectors: Shape (n_tokens, WIDTH). A token attends only to those in its window."""
        owner, position = span_members(windows)
        offsets = position - windows[owner, 0]
        states = self.norm(
            vectors + self.positions(torch.as_tensor(offsets, device=vectors.device))
        )
        outputs = []
        # On a CPU, a few windows at a time stay in the cache.
        n_groups = -(-len(windows) // _GROUP) if vectors.is_cpu and not self.training else 1
        for group in np.array_split(windows, n_groups):
            part = states[group[0, 0] : group[-1, 1]]
            for layer in self.layers:
                part = layer(part, (group[:, 1] - group[:, 0]).tolist())
            outputs.append(part)
        return torch.cat(outputs)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention_input = FastLinear(WIDTH, 3 * WIDTH)
        self.attention_output = FastLinear(WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH)
        self.expand = FastLinear(WIDTH, HIDDEN_WIDTH)
        self.contract = FastLinear(HIDDEN_WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, states: Tensor, sizes: list[int]) -> Tensor:
        heads = self.attention_input(states).float().view(1, -1, 3, N_HEADS, WIDTH // N_HEADS)
        queries, keys, values = (part.split(sizes, dim=2) for part in heads.permute(2, 0, 3, 1, 4))
        # Window by window is faster than padding them, and float32 is faster than bfloat16.
        with torch.autocast("cpu", enabled=False):
            windows = map(nn.functional.scaled_dot_product_attention, queries, keys, values)
            mixed = torch.cat([window[0].transpose(0, 1) for window in windows]).flatten(1)
        states = self.attention_norm(states + self.attention_output(mixed))
        return self.norm(states + self.contract(nn.functional.gelu(self.expand(states))))
