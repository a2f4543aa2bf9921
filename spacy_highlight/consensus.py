"""What several documents agree on."""

import numpy as np

from .arrays import Floats, span_sums
from .terms import Terms


def agreement(terms: Terms) -> Floats:
    """For each span, the share of the other documents that use its words and word pairs.

    Copies of a document count as one source.
    """
    documents = np.split(terms.ids, terms.offsets[1:-1])
    sources = [documents[i] for i in terms.originals]
    if len(sources) < 2:
        return np.zeros(len(terms.spans))

    def pairs(ids: np.ndarray) -> np.ndarray:
        return ids * len(terms.stems) + np.append(ids[1:], 0)

    weights = terms.weights[terms.ids]
    shares = []
    for make_keys in (np.asarray, pairs):
        distinct = np.concatenate([np.unique(make_keys(ids)) for ids in sources])
        keys, counts = np.unique(distinct, return_counts=True)
        wanted = np.concatenate([make_keys(ids) for ids in documents if len(ids)])
        others = (counts[keys.searchsorted(wanted)] - 1) / (len(sources) - 1)
        shares.append(span_sums(others * weights, terms.spans))
    return (shares[0] + shares[1]) / 2 / span_sums(weights, terms.spans).clip(min=1)
