"""Surface evidence of what a text is about: how its words recur, and where."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bounds, Floats, Ints, span_sums
from ..terms import informativeness, unit_rows
from ..text import forms
from ..text.words import NEW_BLOCK
from .selector import Source

N_WORD_FEATURES, N_WORD_POSITIONS = 14, 4
N_SENTENCE_FEATURES, N_SENTENCE_POSITIONS = 6, 5
_N_SLICES = 8


@dataclass
class Features:
    """For one part of a text. The position features come last, so that they can be hidden."""

    words: Floats
    sentences: Floats
    forms: list[forms.Form]
    form_ids: Ints
    sentence_ids: Ints
    unit_ids: Ints
    stem_ids: Ints


def extract_features(source: Source, sentences: Bounds) -> Features:
    """sentences: Consecutive sentences of the source, which are treated as a text of their own."""
    reading, words = source.reading, source.reading.words
    part = slice(sentences[0, 0], sentences[-1, 1])
    sentences = sentences - part.start
    sizes = sentences[:, 1] - sentences[:, 0]
    n_tokens, n_sentences = part.stop - part.start, len(sentences)
    sentence_ids = np.repeat(np.arange(n_sentences), sizes)
    position = np.arange(n_tokens)

    used, form_ids = np.unique(words.form_ids[part], return_inverse=True)
    found = [words.forms[i] for i in used.tolist()]
    weight = informativeness(found, source.lexicon)[form_ids]
    flags = words.flags[part]
    is_content = flags & forms.CONTENT > 0
    _, first, stems, counts = np.unique(
        words.stems[part], return_index=True, return_inverse=True, return_counts=True
    )
    count, first_sentence = counts[stems], sentence_ids[first][stems]
    pair_count = _counts(stems * len(counts) + np.roll(stems, -1))
    triple_count = _counts(
        (stems * len(counts) + np.roll(stems, -1)) * len(counts) + np.roll(stems, -2)
    )
    in_slice = np.zeros((len(counts), _N_SLICES), dtype=bool)
    in_slice[stems, position * _N_SLICES // n_tokens] = True
    opening = np.bincount(stems[: n_tokens // 6], minlength=len(counts))[stems]

    vectors = unit_rows(source.lexicon(found).cpu().numpy())
    centre = np.einsum("n,nd->d", np.bincount(form_ids, weight * is_content).astype("f"), vectors)
    topical = np.einsum("nd,d->n", vectors, unit_rows(centre[None])[0])[form_ids]
    pair_weight = np.minimum(weight + np.roll(weight, -1), 1) * (np.roll(weight, -1) * weight > 0)
    word_features = [
        weight,
        is_content,
        flags & forms.CAPITAL > 0,
        flags & forms.NUMBER > 0,
        reading.edges.enclosing[part] > 0,
        is_content * np.log(count),
        is_content * (count == 1),
        is_content * count / (count * is_content).max(initial=1) * 2,
        is_content * np.log1p(count * 500 / (n_tokens + 200)),
        is_content * in_slice.sum(axis=1)[stems] / 4,
        is_content * topical * 4,
        pair_weight * np.log(pair_count),
        np.roll(pair_weight * np.log(pair_count), 1),
        pair_weight * np.log(triple_count),
        # Positions
        is_content * (first[stems] == position),
        is_content * (first_sentence == 0),
        is_content / np.sqrt(1 + first_sentence),
        is_content * np.log1p(opening),
    ]

    # The cosine between a sentence and the rest of the text.
    own = _counts(sentence_ids * len(counts) + stems)
    overlap = span_sums(weight**2 * is_content * np.log1p(count - own), sentences)
    centrality = overlap / np.sqrt(span_sums(weight**2 * is_content, sentences) + 1)
    order = np.arange(n_sentences)
    is_terminal = flags & forms.TERMINAL > 0
    sentence_features = [
        np.log(sizes) - 3,
        (centrality - centrality.mean()) / (centrality.std() + 0.1),
        centrality / (centrality.max() + 0.1),
        span_sums(is_terminal, sentences) > 0,
        (words.gaps[part][sentences[:, 0]] == NEW_BLOCK) & (span_sums(is_terminal, sentences) == 0),
        np.full(n_sentences, np.log(n_tokens) - 6.5),
        # Positions
        order == 0,
        1 / np.sqrt(1 + order),
        np.exp(-sentences[:, 0] / 200),
        1 - sentences[:, 0] / n_tokens,
        np.exp((sentences[:, 1] - n_tokens) / 200),
    ]
    return Features(
        words=np.array(word_features, dtype=np.float32).T,
        sentences=np.array(sentence_features, dtype=np.float32).T,
        forms=found,
        form_ids=form_ids,
        sentence_ids=sentence_ids,
        unit_ids=np.cumsum(reading.edu_starts[part]) - 1,
        stem_ids=stems,
    )


def _counts(keys: Ints) -> Ints:
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[inverse]
