"""The shipped encoder: the first two layers of MiniLM, narrowed, with one position per token."""

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Bounds, span_members
from .lexicon import WIDTH
from .precision import FastLinear

WINDOW = 80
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
        longest = offsets.max() + 1
        # Only attention sees a padded grid; the matrix products run on real tokens alone.
        grid = windows[:, :1] + np.arange(longest)
        mask, grid, cells, offsets = (
            torch.as_tensor(values, device=vectors.device)
            for values in (
                (grid < windows[:, 1:])[:, None, None],
                np.minimum(grid, len(vectors) - 1).ravel(),
                owner * longest + offsets,
                offsets,
            )
        )
        states = self.norm(vectors + self.positions(offsets))
        for layer in self.layers:
            states = layer(states, grid, mask, cells)
        return states


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention_input = FastLinear(WIDTH, 3 * WIDTH)
        self.attention_output = FastLinear(WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH)
        self.expand = FastLinear(WIDTH, HIDDEN_WIDTH)
        self.contract = FastLinear(HIDDEN_WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, states: Tensor, grid: Tensor, mask: Tensor, cells: Tensor) -> Tensor:
        padded = self.attention_input(states).index_select(0, grid).float()
        heads = padded.view(len(mask), -1, 3, N_HEADS, WIDTH // N_HEADS).permute(2, 0, 3, 1, 4)
        with torch.autocast("cpu", enabled=False):  # slower in bfloat16
            mixed = nn.functional.scaled_dot_product_attention(heads[0], heads[1], heads[2], mask)
        mixed = mixed.transpose(1, 2).reshape(-1, WIDTH).index_select(0, cells)
        states = self.attention_norm(states + self.attention_output(mixed))
        return self.norm(states + self.contract(nn.functional.gelu(self.expand(states))))
