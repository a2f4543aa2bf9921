"""How likely a language model finds a period or a comma before a text, and after it."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from spacy.util import minibatch
from thinc.api import get_torch_default_device
from torch import Tensor

from ..arrays import Floats
from ..papers.pretrained import load_transformer

_BATCH_SIZE = 24
_lock = threading.Lock()


class EosModel:
    """The model is loaded on first use."""

    auto_class: str
    runs_in_bfloat16 = True
    template: str  # two masks around a text

    def __init__(self, name: str) -> None:
        self.name = name
        self.model: Any = None
        self.tokenizer: Any = None

    def __call__(self, texts: Sequence[str]) -> Floats:
        """RETURNS: The start and end probabilities, shape (n_texts, 2)."""
        probabilities = np.zeros((len(texts), 2), dtype=np.float32)
        if not texts:
            return probabilities
        with _lock, torch.inference_mode():
            self.load()
            rows = self.encode(texts)
            by_length = sorted(range(len(rows)), key=lambda i: len(rows[i]))
            for batch in minibatch(by_length, _BATCH_SIZE):
                padded = self.tokenizer.pad({"input_ids": [rows[i] for i in batch]})
                ids, mask = (
                    torch.tensor(padded[key], device=self.model.device)
                    for key in ("input_ids", "attention_mask")
                )
                logits = self.predict(ids, mask, ids == self.tokenizer.mask_token_id)
                eos_ids = self.tokenizer.convert_tokens_to_ids([".", ","])
                eos = logits.float().softmax(dim=-1)[..., eos_ids]
                probabilities[batch] = eos.sum(dim=-1).cpu().numpy()
        return probabilities

    def load(self) -> None:
        if self.model is None:
            device = get_torch_default_device()
            is_faster = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
            dtype = torch.bfloat16 if is_faster and self.runs_in_bfloat16 else torch.float32
            model, self.tokenizer = load_transformer(self.name, self.auto_class, dtype=dtype)
            self.model = model.to(device).eval()

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        mask = self.tokenizer.mask_token
        # A mask that is spelled out in the text must not become a third target.
        texts = [text.replace(mask, self.tokenizer.unk_token) for text in texts]
        framed = [self.template.format(mask=mask, text=text) for text in texts]
        return self.tokenizer(framed)["input_ids"]

    def predict(self, ids: Tensor, mask: Tensor, is_target: Tensor) -> Tensor:
        """Inputs have shape (n_texts, n_pieces). RETURNS: Shape (n_texts, 2, n_vocabulary)."""
        raise NotImplementedError


class XlnetEos(EosModel):
    """Two-stream attention (Cho et al. 2020, section 3.1)."""

    auto_class = "XLNetLMHeadModel"
    runs_in_bfloat16 = False  # its position encodings are always float32
    template = "{mask} {text}{mask}"

    def predict(self, ids: Tensor, mask: Tensor, is_target: Tensor) -> Tensor:
        n_texts, n_pieces = ids.shape
        # No position may see the content of either inserted token.
        hidden = is_target[:, None].expand(-1, n_pieces, -1)
        targets = torch.nn.functional.one_hot(is_target.nonzero()[:, 1], n_pieces)
        return self.model(
            input_ids=ids,
            attention_mask=mask.to(self.model.dtype),
            perm_mask=hidden.to(self.model.dtype),
            target_mapping=targets.view(n_texts, 2, n_pieces).to(self.model.dtype),
            use_mems=False,
        ).logits


class MaskedLmEos(EosModel):
    auto_class = "AutoModelForMaskedLM"
    # A mask at the very start is never predicted as a period. "Yes" takes a period or a comma, so
    # the text may start in either case.
    template = "Yes{mask} {text}{mask} It was late."

    def predict(self, ids: Tensor, mask: Tensor, is_target: Tensor) -> Tensor:
        # Only the masks go through the vocabulary projection, which is a third of the work.
        projection = self.model.get_output_embeddings()
        with projection.register_forward_pre_hook(lambda _, inputs: inputs[0][is_target]):
            return self.model(input_ids=ids, attention_mask=mask).logits.view(len(ids), 2, -1)
