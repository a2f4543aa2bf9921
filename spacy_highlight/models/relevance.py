"""How likely a segment is to hold the answer to a question. It needs no pass of the encoder."""

import re
from collections.abc import Sequence

import numpy as np
from thinc.api import Model
from torch import Tensor, nn

from ..analysis import Analysis
from ..arrays import Floats, rows_holding, running_total, span_sums
from ..terms import Terms, informativeness, unit_rows
from ..text import forms
from .lexicon import Lexicon
from .network import Network, wrap

N_FEATURES = 24
_MAX_QUERY_TERMS = 64
_WORD = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+")
_ASKS_NUMBER = re.compile(r"\bhow (?:many|much|long|old|far|large)\b|\b(?:percent|number|size)")
_ASKS_DATE = re.compile(r"\bwhen\b|\b(?:what|which) (?:year|date|century|decade|day|month|time)")
_ASKS_NAME = re.compile(r"\bwho(?:m|se)?\b|\bwhere\b|\bname\b|\bcalled\b|\bwhich\b")
_NUMBERS = frozenset(
    [
        "one",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "eleven",
        "twelve",
        "twenty",
        "thirty",
        "forty",
        "fifty",
        "hundred",
        "thousand",
        "million",
        "billion",
        "half",
        "dozen",
    ]
)


def build_relevance() -> Model:
    return wrap(Relevance())


class Relevance(Network):
    bundled = ("relevance.safetensors",)

    def __init__(self) -> None:
        super().__init__()
        self.linear = nn.Linear(N_FEATURES, 1)

    def forward(self, features: Floats) -> Tensor:
        return self.linear(self.tensor(features))[:, 0]


def match_features(
    query: str, analyses: Sequence[Analysis], terms: Terms, lexicon: Lexicon
) -> Floats:
    """RETURNS: Shape (n_segments, N_FEATURES), for the segments of all the analyses."""
    asked = [forms.describe(word) for word in _WORD.findall(query)][:_MAX_QUERY_TERMS]
    features = np.zeros((N_FEATURES, len(terms.spans)), dtype=np.float32)
    if not asked:
        return features.T
    sentences = np.concatenate(
        [a.sentences + at for a, at in zip(analyses, terms.offsets, strict=False)]
    )
    home = rows_holding(sentences, terms.spans)
    own, n_tokens = sentences[home], len(terms.ids)
    # The segment, its sentence, with the one before, with the one after, and its surroundings.
    scopes = np.stack(
        [
            terms.spans,
            own,
            np.stack([sentences[np.maximum(home - 1, 0), 0], own[:, 1]], axis=1),
            np.stack([own[:, 0], sentences[np.minimum(home + 1, len(sentences) - 1), 1]], axis=1),
            np.clip(own + np.array([-80, 40]), 0, n_tokens),
        ]
    )

    def within(mask: np.ndarray) -> np.ndarray:
        totals = running_total(mask)
        return totals[scopes[..., 1]] > totals[scopes[..., 0]]

    cosines = np.einsum("qd,nd->qn", unit_rows(lexicon(asked).cpu().numpy()), terms.vectors)
    priors = informativeness(asked, lexicon)
    is_asked = np.zeros(n_tokens, dtype=bool)
    previous, total = np.zeros(n_tokens, dtype=bool), 0.0
    for form, cosine, prior in zip(asked, cosines, priors, strict=True):
        exact = (terms.stems == form.stem)[terms.ids]
        n_holding = np.count_nonzero(span_sums(exact, sentences))
        weight = prior * np.log(1 + (len(sentences) + 1) / (n_holding + 0.5))
        total += weight
        features[0:5] += weight * within(exact)
        for row, least in ((5, 0.6), (10, 0.4)):
            features[row : row + 5] += weight * within(exact | (cosine > least)[terms.ids])
        features[15:17] += weight * within(exact & np.roll(previous, 1))[:2]
        previous = exact
        is_asked |= exact
    features[:17] *= 4 / max(total, 1e-6)

    flags = terms.flags[terms.ids]
    is_number = np.array([form.text in _NUMBERS for form in terms.forms])[terms.ids]
    is_number |= flags & forms.NUMBER > 0
    is_year = np.array([bool(re.match(r"(?:1\d|20)\d\d|\d+th", f.text)) for f in terms.forms])
    is_name = np.concatenate([a.words.has(forms.CAPITAL) for a in analyses])
    is_name &= flags & forms.CONTENT > 0
    kinds = [
        (_ASKS_NUMBER, is_number),
        (_ASKS_DATE, is_year[terms.ids]),
        (_ASKS_DATE, is_number),
        (_ASKS_NAME, is_name),
    ]
    for row, (asks, answers) in enumerate(kinds, 17):
        if asks.search(query.lower()):
            features[row] = span_sums(answers & ~is_asked, terms.spans) > 0
    lengths = terms.spans[:, 1] - terms.spans[:, 0]
    features[21] = np.log(lengths) - 3
    features[22] = np.log(own[:, 1] - own[:, 0]) - 3
    features[23] = np.log1p(span_sums((flags & forms.CONTENT > 0) & ~is_asked, terms.spans)) - 2
    return features.T
