"""Train the inverted-pyramid classifier on news articles. The defaults are the paper's."""

import random
from pathlib import Path

import srsly
import torch
import typer
from safetensors.torch import save_file
from spacy.util import minibatch
from thinc.api import fix_random_seed, get_torch_default_device, require_gpu
from transformers import get_linear_schedule_with_warmup

from ..evaluation.baselines import split_sentences
from .corpus import read_first
from .pyramid import Pair, Pyramid, make_pairs
from .pyramid_quality import WEIGHTS_FILE

_BATCH_SIZE = 16


def read_pairs(corpus: Path, split: str, limit: int) -> list[tuple[Pair, bool]]:
    pairs = [
        pair
        for record in read_first(corpus, split, limit)
        for text in record["documents"]
        for reference in record["references"]
        for pair in make_pairs(split_sentences(text), list(filter(None, reference.splitlines())))
    ]
    if not pairs:
        raise ValueError(f"The {split} split of {corpus} has no article of two or more sentences.")
    return pairs


@torch.no_grad()
def accuracy(classifier: Pyramid, pairs: list[tuple[Pair, bool]]) -> float:
    n_right = 0
    for batch in minibatch(pairs, _BATCH_SIZE):
        texts, is_top = zip(*batch, strict=True)
        n_right += int((classifier(texts).argmax(dim=1) == classifier.tensor(is_top)).sum())
    return n_right / len(pairs)


def main(
    corpus: Path,
    output: Path,
    name: str = "google-bert/bert-base-uncased",
    n_layers: int | None = None,
    n_epochs: int = 2,
    learn_rate: float = 5e-5,
    limit: int = 0,
    test_limit: int = 0,
    gpu_id: int = -1,
) -> None:
    """CORPUS has one summary sentence per line of a reference. A limit of 0 reads every record."""
    if gpu_id >= 0:
        require_gpu(gpu_id)
    fix_random_seed(0)
    pairs, test_pairs = read_pairs(corpus, "train", limit), read_pairs(corpus, "test", test_limit)
    classifier = Pyramid()
    classifier.bert.fetch(name, n_layers)
    classifier.to(get_torch_default_device()).train()
    optimizer = torch.optim.Adam(classifier.parameters(), learn_rate, fused=True)
    n_steps = n_epochs * -(-len(pairs) // _BATCH_SIZE)
    schedule = get_linear_schedule_with_warmup(optimizer, n_steps // 10, n_steps)
    for _ in range(n_epochs):
        for batch in minibatch(random.sample(pairs, len(pairs)), _BATCH_SIZE):
            classifier.loss(batch).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    output.mkdir(parents=True, exist_ok=True)
    save_file(classifier.state_dict(), output / WEIGHTS_FILE)
    meta = {
        "name": name,
        "n_layers": classifier.bert.model.config.num_hidden_layers,
        "n_pairs": len(pairs),
        "n_test_pairs": len(test_pairs),
        "accuracy": accuracy(classifier.eval(), test_pairs),
    }
    srsly.write_json(output / "meta.json", meta)
    print(f"Accuracy on {len(test_pairs)} test pairs: {meta['accuracy']:.1%}")


if __name__ == "__main__":
    typer.run(main)
