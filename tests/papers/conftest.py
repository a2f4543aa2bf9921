import re
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import (
    BertConfig,
    BertForMaskedLM,
    PreTrainedTokenizerFast,
    XLNetConfig,
    XLNetLMHeadModel,
)

CORPUS = Path(__file__).parents[2] / "corpus"
WORDS = sorted(set(re.findall(r"[a-z]+", (CORPUS / "train.jsonl").read_text("utf-8").lower())))
SPECIAL = {"pad": "[PAD]", "unk": "[UNK]", "cls": "[CLS]", "sep": "[SEP]", "mask": "[MASK]"}
PIECES = [*SPECIAL.values(), ".", ",", *WORDS]


def save_with_tokenizer(model, folder, padding_side):
    tokenizer = Tokenizer(models.WordPiece({piece: i for i, piece in enumerate(PIECES)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    special = {f"{name}_token": piece for name, piece in SPECIAL.items()}
    wrapped = PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, padding_side=padding_side, **special
    )
    wrapped.save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(PIECES),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=160,
        initializer_range=0.2,
    )
    return save_with_tokenizer(BertForMaskedLM(config), tmp_path_factory.mktemp("bert"), "right")


@pytest.fixture(scope="session")
def tiny_xlnet(tmp_path_factory):
    torch.manual_seed(0)
    config = XLNetConfig(
        vocab_size=len(PIECES), d_model=32, n_layer=2, n_head=2, d_inner=32, initializer_range=0.2
    )
    return save_with_tokenizer(XLNetLMHeadModel(config), tmp_path_factory.mktemp("xlnet"), "left")


@pytest.fixture(scope="session")
def tiny_vectors(tmp_path_factory):
    """A pipeline with 20-dimensional vectors."""
    nlp = spacy.blank("en")
    rows = np.random.default_rng(0).normal(size=(len(WORDS), 20)).astype("f")
    for word, row in zip(WORDS, rows, strict=True):
        nlp.vocab.set_vector(word, row)
    folder = tmp_path_factory.mktemp("vectors")
    nlp.to_disk(folder)
    return str(folder)
