"""Fit the model that ranks segments for a question."""

from pathlib import Path

import numpy as np
import spacy
import torch
import typer
from torch import Tensor

from ..models.network import unwrap
from ..models.relevance import Relevance, match_features
from ..pipeline.highlighter import SubsentenceHighlighter
from ..terms import Terms
from .records import read_records


def fit(network: Relevance, examples: list[tuple[np.ndarray, np.ndarray]]) -> float:
    """examples: The features of a text's segments, and which segments hold the answer."""
    features = np.concatenate([features for features, _ in examples])
    holds = torch.as_tensor(np.concatenate([holds for _, holds in examples]))
    sizes = [len(holds) for _, holds in examples]
    weight, bias = network.linear.weight, network.linear.bias
    optimizer = torch.optim.LBFGS([weight, bias], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        logits = network(features)
        pairs = zip(logits.split(sizes), holds.split(sizes), strict=True)
        ranking = -torch.stack(
            [row.log_softmax(0)[answers].mean() for row, answers in pairs]
        ).mean()
        # Ranking leaves the bias free; this sets it so that scores read as probabilities.
        calibration = torch.nn.functional.binary_cross_entropy_with_logits(logits, holds.float())
        total = ranking + calibration + 0.01 * weight.square().sum()
        total.backward()
        return total.detach()

    optimizer.step(loss)
    return loss().item()


def main(pipeline: Path, questions: Path, output: Path) -> None:
    nlp = spacy.load(pipeline)
    pipe = nlp.get_pipe("subsentence_highlighter")
    assert isinstance(pipe, SubsentenceHighlighter)
    lexicon = unwrap(pipe.reader).lexicon
    examples = []
    for record in read_records(questions, needs="questions"):
        (analysis,) = pipe.predict([nlp(record["documents"][0])])
        words, segments = analysis.words, analysis.segments
        terms = Terms([words], [segments], lexicon)
        starts, ends = words.chars[segments[:, 0], 0], words.chars[segments[:, 1] - 1, 1]
        for question in record["questions"]:
            holds = (starts <= question["answer"][0]) & (question["answer"][1] <= ends)
            if holds.any():
                examples.append(
                    (match_features(question["query"], [analysis], terms, lexicon), holds)
                )
    print(f"Loss on {len(examples)} questions: {fit(unwrap(pipe.relevance), examples):.3f}")
    nlp.to_disk(output)


if __name__ == "__main__":
    typer.run(main)
