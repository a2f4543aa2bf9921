"""Liu and Chen's segments: discourse units, merged until they pass the rules. None overlap."""

from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Bounds, bounds_from_starts, span_members
from ..reading import Reading
from .edu import apply_merge_rules
from .settings import check_counts


@registry.misc("spacy_highlight.merged_edu_segmenter.v1")
@dataclass
class MergedEduSegmenter:
    min_words: int = 5

    def __post_init__(self) -> None:
        check_counts(self, "min_words")

    def __call__(self, doc: Doc, reading: Reading) -> Bounds:
        units = bounds_from_starts(reading.edu_starts)
        sentence_ends = reading.sentences_of(units)[:, 1]
        reach = np.stack([np.arange(len(units)), units[:, 0].searchsorted(sentence_ends)], axis=1)
        first, last = span_members(reach)
        runs = np.stack([units[first, 0], units[last, 1]], axis=1)
        _, passes = apply_merge_rules(reading, runs, self.min_words)
        good = set(map(tuple, runs[passes].tolist()))

        starts, start = reading.sentence_starts.copy(), 0
        for end, sentence_end in zip(units[:, 1].tolist(), sentence_ends.tolist(), strict=True):
            # A cut must leave a good segment on each side.
            if end == sentence_end or {(start, end), (end, sentence_end)} <= good:
                starts[start], start = True, end
        return reading.edges.clean(bounds_from_starts(starts))
