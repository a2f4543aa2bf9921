"""Cheaper arithmetic, where the processor has instructions for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

_CPU = torch.cpu.get_capabilities()


def training_precision() -> torch.autocast:
    """bfloat16 halves the time of training on a CPU that has it, and is far slower on others."""
    return torch.autocast("cpu", dtype=torch.bfloat16, enabled=bool(_CPU.get("avx512_bf16")))


@contextmanager
def one_thread() -> Iterator[None]:
    """The shipped networks are too small to gain from threads, which spin while they wait."""
    n_threads = torch.get_num_threads()
    if n_threads == 1:
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(n_threads)


class FastLinear(nn.Linear):
    """A linear layer that predicts in 8-bit integers on a CPU with VNNI.

    Each input row has its own scale, so its result does not depend on the rows beside it.
    """

    _quantized: tuple[Tensor, Tensor] | None = None

    def forward(self, input: Tensor) -> Tensor:
        if self.training or not input.is_cpu or not _CPU.get("avx512_vnni"):
            self._quantized = None
            return super().forward(input)
        if self._quantized is None:
            self._quantized = quantize_rows(self.weight)
        weight, weight_scale = self._quantized
        rows, scale = quantize_rows(input)
        # Each new shape compiles a kernel, so round the number of rows up.
        rows = nn.functional.pad(rows, (0, 0, 0, -len(rows) % 32))
        products = torch._int_mm(rows, weight.T)[: len(scale)].float().mul_(scale)
        return torch.addcmul(self.bias, products, weight_scale.T, out=products)

    def _load_from_state_dict(self, *args: Any, **kwargs: Any) -> None:
        self._quantized = None
        super()._load_from_state_dict(*args, **kwargs)


def quantize_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """RETURNS: int8 rows, and the scales, shape (n_rows, 1), that restore them."""
    scale = matrix.abs().amax(dim=1, keepdim=True).clamp_(min=1e-8).div_(127)
    return (matrix / scale).round_().to(torch.int8), scale
