"""Cho et al.'s tree segments, from spaCy's dependency parse."""

from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Bounds
from ..reading import Reading
from .settings import check_counts


@registry.misc("spacy_highlight.tree_segmenter.v1")
@dataclass
class TreeSegmenter:
    """The subtrees of each sentence that lie nearest its root."""

    min_words: int = 5
    max_per_sentence: int = 5

    def __post_init__(self) -> None:
        check_counts(self, "min_words", "max_per_sentence")

    def __call__(self, doc: Doc, reading: Reading) -> Bounds:
        if not doc.has_annotation("DEP"):
            raise ValueError(
                "tree_segmenter needs a dependency parse, and this Doc has none. Add the component "
                "after a parser, such as that of en_core_web_sm "
                "(`python -m spacy download en_core_web_sm`), and run the pipeline on the text."
            )
        heads = sorted(doc, key=lambda token: sum(1 for _ in token.ancestors))
        spans = reading.words.locate(doc[t.left_edge.i : t.right_edge.i + 1] for t in heads)
        spans = spans[spans[:, 1] > spans[:, 0]]
        # The parser reads across paragraph breaks, which end a sentence here.
        spans[:, 1] = np.minimum(spans[:, 1], reading.sentences_of(spans)[:, 1])
        spans = reading.edges.clean(spans)
        spans = spans[reading.words.count(spans) >= self.min_words]
        kept: dict[int, set[tuple[int, int]]] = {}
        for sentence, (start, end) in zip(reading.sentence_ids(spans), spans, strict=True):
            if len(kept.setdefault(sentence, set())) < self.max_per_sentence:
                kept[sentence].add((start, end))
        return np.array([s for found in kept.values() for s in found], np.int64).reshape(-1, 2)
