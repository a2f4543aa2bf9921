"""Ask an entailment model whether spans follow from their sentences."""

from collections.abc import Sequence

import numpy as np
import torch
from spacy.util import minibatch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ..arrays import Bools
from ..models.precision import training_precision

MODEL = "facebook/bart-large-mnli"


@torch.no_grad()
def entails(pairs: Sequence[tuple[str, str]]) -> Bools:
    """pairs: A sentence and a span. RETURNS: Whether entailment is the most likely label."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSequenceClassification.from_pretrained(MODEL).eval()
    verdicts = np.zeros(len(pairs), dtype=bool)
    by_length = sorted(range(len(pairs)), key=lambda i: len("".join(pairs[i])))
    with training_precision():
        for batch in minibatch(by_length, 16):
            premises = [pairs[i][0] for i in batch]
            claims = [pairs[i][1][0].upper() + pairs[i][1][1:] + "." for i in batch]
            inputs = tokenizer(premises, claims, padding=True, truncation=True, return_tensors="pt")
            labels = model(**inputs).logits.argmax(dim=1).numpy()
            verdicts[batch] = labels == model.config.label2id["entailment"]
    return verdicts
