"""Whole sentences: the baseline that both papers compare with."""

from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Bounds
from ..reading import Reading


@registry.misc("spacy_highlight.sentence_segmenter.v1")
class SentenceSegmenter:
    def __init__(self) -> None:
        pass

    def __call__(self, doc: Doc, reading: Reading) -> Bounds:
        return reading.edges.clean(reading.sentences)
