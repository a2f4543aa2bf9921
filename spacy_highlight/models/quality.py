"""The shipped quality model.

It predicts which words and word pairs a summary would use, and scores a segment by what it holds.
That target gives a label for every word, where the oracle gives three or four for a document.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from ..arrays import Bounds, Ints, pack, span_sums
from ..evaluation.rouge import tokenize
from ..text import forms
from . import features as f
from . import lexicon, reader
from .network import wrap
from .precision import one_thread
from .selector import Labelled, Scores, Selector, Source

WIDTH = 64
# Longer texts are scored in parts of at most this many tokens, so that counts keep their meaning
# and late pages have the same chances as early ones.
_PART = 6000
_HIDE_POSITIONS = 0.15
_DPP_WEIGHT = 0.005  # it is a sum over segments, and the other loss a mean over words


@registry.architectures("spacy_highlight.Quality.v1")
def build_quality() -> Model:
    return wrap(Quality())


class Quality(Selector):
    bundled = ("quality.safetensors",)

    def __init__(self) -> None:
        super().__init__()
        self.surface = nn.Linear(f.N_WORD_FEATURES + f.N_WORD_POSITIONS, WIDTH)
        self.syntax = nn.Linear(reader.WIDTH, WIDTH, bias=False)
        self.meaning = nn.Linear(lexicon.WIDTH, WIDTH, bias=False)
        self.sentence = nn.Linear(WIDTH + f.N_SENTENCE_FEATURES + f.N_SENTENCE_POSITIONS, WIDTH)
        self.document = nn.Linear(WIDTH, WIDTH, bias=False)
        self.neighbours = nn.Conv1d(WIDTH, WIDTH, kernel_size=3, padding=1)
        self.unit = nn.Linear(WIDTH, WIDTH, bias=False)
        self.word = nn.Linear(WIDTH, WIDTH)
        self.again = nn.Linear(WIDTH, WIDTH)
        self.stem = nn.Linear(WIDTH, WIDTH, bias=False)
        self.adjacent = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        self.sentence_again = nn.Linear(WIDTH, WIDTH, bias=False)
        self.hits = nn.Linear(WIDTH, 2)
        self.segment = nn.Sequential(nn.Linear(WIDTH + 6, WIDTH), nn.GELU(), nn.Linear(WIDTH, 1))
        self.dropout = nn.Dropout(0.25)

    def predict(self, source: Source) -> Scores:
        with one_thread():
            logits, hit_logits = self(source)
            return Scores(logits.cpu().numpy(), hit_logits.sigmoid().cpu().numpy())

    def loss(self, batch: Sequence[Labelled]) -> Tensor:
        losses = []
        for example in batch:
            logits, hit_logits = map(torch.cat, zip(*map(self, example.sources), strict=True))
            if "hits" not in example.cache:
                hits = [_hits(source, example.references) for source in example.sources]
                example.cache["hits"] = np.concatenate(hits)
            targets = self.tensor(example.cache["hits"], torch.float)
            word_loss = nn.functional.binary_cross_entropy_with_logits(hit_logits, targets)
            losses.append(word_loss + _DPP_WEIGHT * self.dpp_loss(example, logits))
        return torch.stack(losses).mean()

    def forward(self, source: Source) -> tuple[Tensor, Tensor]:
        """RETURNS: Logits of the segments, and of each word and word pair being in a summary."""
        reading = source.reading
        n_parts = -(-len(reading.words) // _PART)
        parts = pack(reading.sentence_starts, len(reading.words) // n_parts + 300)
        segment_logits, hit_logits = [], []
        for start, end in parts.tolist():
            if (features := source.cache.get(f"features {start}")) is None:
                sentences = reading.sentences[
                    slice(*reading.sentences[:, 0].searchsorted([start, end]))
                ]
                features = f.extract_features(source, sentences)
                if self.training:
                    source.cache[f"features {start}"] = features
            hidden = np.random.random() < _HIDE_POSITIONS if self.training else False
            states = self._encode(source, features, reading.states[start:end].float(), hidden)
            hit_logits.append(self.hits(states))
            segments = source.segments[slice(*source.segments[:, 0].searchsorted([start, end]))]
            flags = reading.words.flags[start:end]
            segments = np.minimum(segments, end) - start
            segment_logits.append(self._score_segments(states, hit_logits[-1], segments, flags))
        return torch.cat(segment_logits), torch.cat(hit_logits)

    def _encode(self, source: Source, features: f.Features, states: Tensor, hide: bool) -> Tensor:
        word_features, sentence_features = (
            self.tensor(features.words),
            self.tensor(features.sentences),
        )
        if hide:
            word_features = _zero_last(word_features, f.N_WORD_POSITIONS)
            sentence_features = _zero_last(sentence_features, f.N_SENTENCE_POSITIONS)
        meanings = self.meaning(source.lexicon(features.forms))
        meanings = meanings.index_select(0, self.tensor(features.form_ids))
        gelu = nn.functional.gelu
        words = gelu(self.surface(word_features) + self.dropout(self.syntax(states) + meanings))
        sentence_ids, unit_ids = self.tensor(features.sentence_ids), self.tensor(features.unit_ids)
        sentences = self.sentence(
            torch.cat([_means(words, sentence_ids), sentence_features], dim=1)
        )
        sentences = gelu(sentences + self.document(words.mean(dim=0)))
        sentences = sentences + self.neighbours(self.dropout(sentences).T).T
        context = sentences.index_select(0, sentence_ids) + _pooled(self.unit, words, unit_ids)
        words = gelu(self.word(words) + context)
        # A word learns what its other uses have found, and passes that on to its sentence.
        shared = gelu(self.again(words) + _pooled(self.stem, words, self.tensor(features.stem_ids)))
        adjacent = self.adjacent(torch.cat([shared.roll(1, 0), shared.roll(-1, 0)], dim=1))
        return words + gelu(shared + adjacent + _pooled(self.sentence_again, shared, sentence_ids))

    def _score_segments(
        self, states: Tensor, hits: Tensor, segments: Bounds, flags: Ints
    ) -> Tensor:
        is_content, is_word = (flags & flag > 0 for flag in (forms.CONTENT, forms.ALNUM))
        masks = self.tensor(np.stack([is_content, is_word], axis=1), torch.float)
        values = torch.cat([hits.sigmoid().detach() * masks, states], dim=1)
        totals = nn.functional.pad(values.cumsum(0), (0, 0, 1, 0))
        sums = nn.functional.embedding(self.tensor(segments), totals).diff(dim=1)[:, 0]
        lengths = self.tensor(span_sums(is_word, segments)[:, None] + 2, torch.float)
        means = sums / lengths
        summary = [
            means * 2,
            (means[:, :2].clamp(min=0) + 0.01).log() + 2,
            lengths.log() - 3,
            lengths / 30,
        ]
        return self.segment(torch.cat(summary, dim=1))[:, 0] - 3


def _zero_last(features: Tensor, n_columns: int) -> Tensor:
    return nn.functional.pad(features[:, :-n_columns], (0, n_columns))


def _means(rows: Tensor, group_ids: Tensor) -> Tensor:
    sizes = torch.bincount(group_ids).clamp(min=1)
    return rows.new_zeros(len(sizes), rows.shape[1]).index_add(0, group_ids, rows) / sizes[:, None]


def _pooled(layer: nn.Module, rows: Tensor, group_ids: Tensor) -> Tensor:
    """For each row, the layer's output for the mean of its group."""
    return layer(_means(rows, group_ids)).index_select(0, group_ids)


def _hits(source: Source, references: list[str]) -> np.ndarray:
    """The share of the references that hold each token's stem, and its pair with the next."""
    words = source.reading.words
    stems = [" ".join(tokenize(form.text)) for form in words.forms]
    places = [i for i, form in enumerate(words.form_ids.tolist()) if stems[form]]
    text = [stems[form] for form in words.form_ids[places].tolist()]
    hits = np.zeros((len(words), 2), dtype=np.float16)
    for reference in references:
        summary = f" {' '.join(tokenize(reference))} "
        hits[places, 0] += [f" {stem} " in summary for stem in text]
        hits[places[:-1], 1] += [f" {a} {b} " in summary for a, b in pairwise(text)]
    return hits / len(references)
