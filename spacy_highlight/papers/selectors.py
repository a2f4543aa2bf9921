"""The three selectors of Liu and Chen (2019, section 4). The defaults are the paper's."""

from collections.abc import Sequence

import numpy as np
import torch
from spacy.language import Language
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from ..arrays import running_total
from ..models.network import wrap
from ..models.precision import training_precision
from ..models.selector import Labelled, Selector, Source
from ..segmenters.chunks import span_texts
from .pretrained import Bert
from .vectors import StaticVectors

# About one segment in fifteen is in the oracle. Starting there saves the first steps.
_PRIOR_LOGIT = -2.7


@registry.architectures("spacy_highlight.BiLSTMSelector.v1")
def build_bilstm_selector(
    vectors: str = "en_core_web_md",
    vector_width: int = 300,
    hidden_width: int = 300,
    n_layers: int = 2,
    dropout: float = 0.2,
) -> Model:
    """vectors: The name or path of a pipeline with static vectors."""
    context = BiLstm(vector_width, hidden_width, n_layers, dropout=dropout, bidirectional=True)
    return wrap(VectorSelector(vectors, vector_width, context, 2 * hidden_width, dropout))


@registry.architectures("spacy_highlight.TransformerSelector.v1")
def build_transformer_selector(
    vectors: str = "en_core_web_md",
    vector_width: int = 300,
    position_width: int = 100,
    hidden_width: int = 1024,
    n_layers: int = 3,
    n_heads: int = 5,
    dropout: float = 0.2,
) -> Model:
    width = vector_width + position_width
    if width % n_heads or position_width % 2:
        raise ValueError(
            f"position_width must be even, and n_heads must divide vector_width + position_width; "
            f"got {position_width}, {n_heads} and {width}."
        )
    layers = [
        nn.TransformerEncoderLayer(width, n_heads, hidden_width, dropout) for _ in range(n_layers)
    ]
    context = nn.Sequential(AppendPositions(position_width), *layers)
    return wrap(VectorSelector(vectors, vector_width, context, width, dropout))


@registry.architectures("spacy_highlight.BertSelector.v1")
def build_bert_selector(
    name: str = "google-bert/bert-base-uncased", n_layers: int | None = None, dropout: float = 0.2
) -> Model:
    """n_layers: Keep only the first layers of the encoder."""
    return wrap(BertSelector(name, n_layers, dropout))


class BinarySelector(Selector):
    """Trained by binary cross-entropy on the oracle's choice."""

    def loss(self, batch: Sequence[Labelled]) -> Tensor:
        with training_precision():
            logits = torch.cat([self(source) for example in batch for source in example.sources])
        chosen = self.tensor(np.concatenate([example.chosen for example in batch]), torch.float)
        seen = logits.isfinite()
        return nn.functional.binary_cross_entropy_with_logits(logits[seen].float(), chosen[seen])


class VectorSelector(BinarySelector):
    """Reads the segments' mean vectors, with a learned vector between sentences."""

    def __init__(
        self, vectors: str, vector_width: int, context: nn.Module, width: int, dropout: float
    ) -> None:
        super().__init__()
        self.vectors_name = vectors
        self.vectors = StaticVectors(vector_width)
        self.boundary = nn.Parameter(0.1 * torch.randn(vector_width))
        self.context = context
        self.output = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, 1))

    def initialize(self, nlp: Language | None) -> None:
        self.vectors.fetch(self.vectors_name)

    def forward(self, source: Source) -> Tensor:
        _, n_boundaries = np.unique(
            source.reading.sentence_ids(source.segments), return_inverse=True
        )
        places = self.tensor(np.arange(len(n_boundaries)) + n_boundaries)
        means = self.vectors(source.reading.words, source.segments)
        inputs = self.boundary.repeat(int(places[-1]) + 1, 1).index_copy(0, places, means)
        return self.output(self.context(inputs)[places])[:, 0] + _PRIOR_LOGIT


class BiLstm(nn.LSTM):
    def forward(self, inputs: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(inputs)[0]


class AppendPositions(nn.Module):
    """The sinusoids of Vaswani et al., concatenated instead of added."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, inputs: Tensor) -> Tensor:
        rates = 10_000 ** -(torch.arange(0, self.width, 2) / self.width)
        angles = (torch.arange(len(inputs))[:, None] * rates).to(inputs.device)
        return torch.cat([inputs, angles.sin(), angles.cos()], dim=1)


class BertSelector(BinarySelector):
    """Reads "[CLS] segment [SEP]" for each segment, with interval ids that alternate.

    As in the paper, a segment that starts past the encoder's last position is never chosen.
    """

    def __init__(self, name: str, n_layers: int | None, dropout: float) -> None:
        super().__init__()
        self.name, self.n_layers = name, n_layers
        self.bert = Bert()
        self.dropout = nn.Dropout(dropout)
        self.output = nn.LazyLinear(1)  # as wide as the encoder that is fetched or loaded

    def initialize(self, nlp: Language | None) -> None:
        self.bert.fetch(self.name, self.n_layers)
        self.output = nn.Linear(self.bert.width, 1)  # type: ignore[assignment]
        self.to(self.mix.device)

    def forward(self, source: Source) -> Tensor:
        limit = self.bert.max_pieces
        texts = span_texts(source.reading.words, source.segments[:limit])
        pieces = [encoding.ids for encoding in self.bert.tokenizer.encode_batch(texts)]
        lengths = np.array([len(ids) for ids in pieces])
        ids = self.tensor(np.concatenate(pieces)[None, :limit])
        intervals = self.tensor(np.repeat(np.arange(len(pieces)) % 2, lengths)[None, :limit])
        starts = running_total(lengths)[:-1]
        states = self.bert(ids, intervals)[0, self.tensor(starts[starts < limit])]
        logits = self.output(self.dropout(states))[:, 0] + _PRIOR_LOGIT
        return nn.functional.pad(logits, (0, len(source.segments) - len(logits)), value=-torch.inf)
