"""What every model that scores segments has in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from .. import dpp
from ..arrays import Bools, Bounds, Floats
from ..reading import Reading
from ..terms import Similarity, Terms
from .lexicon import Lexicon
from .network import Network

_MAX_GROUND_SET = 400
_JITTER = 0.02  # keeps S positive definite when two segments have the same words


@dataclass
class Source:
    """One document, read and segmented."""

    reading: Reading
    segments: Bounds
    lexicon: Lexicon
    cache: dict[str, Any] = field(default_factory=dict)  # kept from one epoch to the next


@dataclass
class Labelled:
    """The documents of one example, and the oracle's choice among all their segments."""

    sources: list[Source]
    chosen: Bools
    references: list[str]
    cache: dict[str, Any] = field(default_factory=dict)


class Scores(NamedTuple):
    logits: Floats
    # Shape (n_words, 2): how likely each word, and its pair with the next, is to be in a summary.
    # Selection refines the logits only of a model that gives these.
    hits: Floats | None = None


class Selector(Network):
    """`forward(source)` gives a logit, log(q²), for each segment."""

    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Parameter(torch.full((1,), -1.0))

    @property
    def embedding_share(self) -> Tensor:
        """The weight of the embedding cosine in S; TF-IDF has the rest."""
        return self.mix.sigmoid()

    def predict(self, source: Source) -> Scores:
        return Scores(self(source).float().cpu().numpy())

    def loss(self, batch: Sequence[Labelled]) -> Tensor:
        logits = [torch.cat([self(source) for source in example.sources]) for example in batch]
        return torch.stack(list(map(self.dpp_loss, batch, logits))).mean()

    def dpp_loss(self, example: Labelled, logits: Tensor) -> Tensor:
        """The negative log-likelihood of the oracle's set."""
        if "similarities" not in example.cache:
            example.cache["similarities"] = _similarities(example)
        rows, matrices = example.cache["similarities"]
        tfidf, embedded = (self.tensor(matrix, torch.float) for matrix in matrices)
        # A mix of Gram matrices needs no projection to stay positive semi-definite.
        similarity = torch.lerp(tfidf, embedded, self.embedding_share)
        similarity = torch.lerp(similarity, torch.eye(len(rows), device=self.device), _JITTER)
        chosen = self.tensor(example.chosen[rows])
        return -dpp.log_likelihood(
            logits[self.tensor(rows)].clamp(-20, 8), similarity, chosen
        ).float()


def _similarities(example: Labelled) -> tuple[np.ndarray, list[np.ndarray]]:
    # The determinant is cubic, so a long example keeps a sample of its unchosen segments.
    order = np.argsort(np.random.random(len(example.chosen)) - example.chosen)
    rows = np.sort(order[:_MAX_GROUND_SET])
    texts = [source.reading.words for source in example.sources]
    terms = Terms(
        texts, [source.segments for source in example.sources], example.sources[0].lexicon
    )
    return rows, [matrix.astype(np.float16) for matrix in Similarity(terms, rows).matrices()]
