"""Copy MiniLM's published weights into the lexicon and the encoder, to train from."""

import torch
from transformers import AutoModel, AutoTokenizer

from .encoder import HIDDEN_WIDTH, WINDOW, Encoder
from .lexicon import Lexicon

NAME = "sentence-transformers/all-MiniLM-L6-v2"


@torch.no_grad()
def load_minilm(lexicon: Lexicon, encoder: Encoder) -> None:
    bert = AutoModel.from_pretrained(NAME)
    ids = AutoTokenizer.from_pretrained(NAME).get_vocab()
    embeddings = bert.embeddings
    lexicon.fill(sorted(ids, key=ids.__getitem__), embeddings.word_embeddings.weight)
    positions = embeddings.position_embeddings.weight[1 : WINDOW + 1]  # 0 is for [CLS]
    state = {"positions.weight": positions + embeddings.token_type_embeddings.weight[0]}
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = getattr(embeddings.LayerNorm, kind)
        for i, layer in enumerate(bert.encoder.layer[: len(encoder.layers)]):
            source = {n.removesuffix(f".{kind}"): p for n, p in layer.named_parameters()}
            expand, contract = layer.intermediate.dense, layer.output.dense
            strength = expand.weight.norm(dim=1) * contract.weight.norm(dim=0)
            kept = strength.topk(HIDDEN_WIDTH).indices
            projections = [source[f"attention.self.{part}"] for part in ("query", "key", "value")]
            parts = {
                "attention_input": torch.cat(projections),
                "attention_output": source["attention.output.dense"],
                "attention_norm": source["attention.output.LayerNorm"],
                "expand": source["intermediate.dense"][kept],
                "contract": contract.weight[:, kept] if kind == "weight" else contract.bias,
                "norm": source["output.LayerNorm"],
            }
            state.update({f"layers.{i}.{name}.{kind}": value for name, value in parts.items()})
    encoder.load_state_dict(state)
