"""Cho et al.'s quality model: q = exp(θ·x), from the pyramid vector and surface features."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from spacy.language import Language
from spacy.util import minibatch, registry
from thinc.api import Model
from torch import Tensor, nn

from ..arrays import Floats
from ..models.network import wrap
from ..models.selector import Selector, Source
from ..segmenters.chunks import span_texts
from ..terms import Terms, unit_rows
from . import pyramid

WEIGHTS_FILE = "pyramid.safetensors"
_N_SURFACE_FEATURES = 4


@registry.architectures("spacy_highlight.PyramidQuality.v1")
def build_pyramid_quality(classifier: Path | None = None) -> Model:
    """classifier: The folder that train_pyramid wrote. Only training reads it."""
    return wrap(PyramidQuality(classifier))


class PyramidQuality(Selector):
    """Training fits θ and the mix of S by the DPP's likelihood. The classifier is frozen."""

    def __init__(self, classifier: Path | None) -> None:
        super().__init__()
        self.folder = classifier
        self.classifier = pyramid.Pyramid()
        self.theta = nn.Linear(pyramid.WIDTH + _N_SURFACE_FEATURES, 1)
        nn.init.zeros_(self.theta.weight)
        nn.init.constant_(self.theta.bias, -1)

    def initialize(self, nlp: Language | None) -> None:
        if self.folder is None or not Path(self.folder, WEIGHTS_FILE).exists():
            raise ValueError(
                f"No pyramid classifier is in {self.folder}. Train one with "
                "`spacy project run pyramid`, and give its folder as --paths.pyramid."
            )
        self.classifier.load_state_dict(load_file(Path(self.folder, WEIGHTS_FILE)))
        self.to(self.mix.device)

    def forward(self, source: Source) -> Tensor:
        if "features" not in source.cache:
            surface = self.tensor(surface_features(source), torch.float)
            source.cache["features"] = torch.cat([self._pyramid_vectors(source), surface], dim=1)
        return 2 * self.theta(source.cache["features"])[:, 0]

    @torch.no_grad()
    def _pyramid_vectors(self, source: Source) -> Tensor:
        words = source.reading.words
        lead = " ".join(span_texts(words, source.reading.sentences[: pyramid.PARAGRAPH]))
        pairs = [(text, lead) for text in span_texts(words, source.segments)]
        vectors = torch.cat([self.classifier.eval().embed(part) for part in minibatch(pairs, 16)])
        # At this scale the whole vector learns as fast as one surface feature.
        return vectors / pyramid.WIDTH


def surface_features(source: Source) -> Floats:
    """Length, two measures of position, and the TF-IDF cosine with the document."""
    words, segments = source.reading.words, source.segments
    terms = Terms([words], [segments], source.lexicon)
    document = unit_rows((np.bincount(terms.ids) * terms.weights)[None])[0]
    features = [
        np.log(words.count(segments) / 15),
        segments[:, 0] / len(words) - 0.5,
        1 / (1 + source.reading.sentence_ids(segments)),
        4 * (terms.tfidf @ document) - 1,
    ]
    return np.stack(features, axis=1)
