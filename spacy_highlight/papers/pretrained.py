"""Pretrained models: fetched by name, and then saved with the pipeline that uses them."""

import json
from typing import Any

import spacy
import torch
from spacy.language import Language
from tokenizers import Tokenizer
from torch import Tensor, nn


def load_transformer(name: str, auto_class: str, **settings: Any) -> tuple[Any, Any]:
    """auto_class: The name of a class in transformers. RETURNS: The model and its tokenizer."""
    import transformers  # slow to import, and a saved segmenter needs it only when it runs

    try:
        model = getattr(transformers, auto_class).from_pretrained(name, **settings)
        return model, transformers.AutoTokenizer.from_pretrained(name)
    except OSError as error:
        raise OSError(
            f"Cannot load the model {name!r}. Install it with `hf download {name}`, or set "
            "`name` in the config to a folder that holds it."
        ) from error


def load_pipeline(name: str) -> Language:
    try:
        return spacy.load(name)
    except OSError as error:
        raise OSError(
            f"Cannot load the pipeline {name!r}. Install it with `python -m spacy download {name}`."
        ) from error


class Bert(nn.Module):
    """An encoder whose state holds its config and tokenizer, so that loading needs no download."""

    model: Any
    tokenizer: Tokenizer

    def fetch(self, name: str, n_layers: int | None) -> None:
        """n_layers: Keep only the first layers."""
        model, tokenizer = load_transformer(name, "AutoModel")
        if model.config.model_type != "bert":
            raise ValueError(f"{name} is a {model.config.model_type} model, but BERT is needed.")
        if n_layers is not None and not 1 <= n_layers <= len(model.encoder.layer):
            raise ValueError(
                f"n_layers must be from 1 to {len(model.encoder.layer)} for {name}, got {n_layers}."
            )
        model.encoder.layer = model.encoder.layer[:n_layers]
        model.config.num_hidden_layers = len(model.encoder.layer)
        self._set(model, tokenizer.backend_tokenizer)

    @property
    def width(self) -> int:
        return self.model.config.hidden_size

    @property
    def max_pieces(self) -> int:
        return self.model.config.max_position_embeddings

    def forward(self, ids: Tensor, intervals: Tensor, mask: Tensor | None = None) -> Tensor:
        output = self.model(input_ids=ids, token_type_ids=intervals, attention_mask=mask)
        return output.last_hidden_state

    def get_extra_state(self) -> Tensor:
        if not hasattr(self, "model"):
            raise ValueError("The encoder has no weights yet. Train it with `spacy train`.")
        parts = [self.model.config.to_dict(), self.tokenizer.to_str()]
        return torch.frombuffer(bytearray(json.dumps(parts).encode()), dtype=torch.uint8)

    def set_extra_state(self, state: Tensor) -> None:
        from transformers import BertConfig, BertModel

        config, tokenizer = json.loads(state.cpu().numpy().tobytes())
        self._set(BertModel(BertConfig.from_dict(config)), Tokenizer.from_str(tokenizer))

    def _set(self, model: Any, tokenizer: Tokenizer) -> None:
        self.model, self.tokenizer = model.train(self.training), tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.max_pieces)
