"""Segmenters propose the spans that may be highlighted."""

from typing import Protocol, runtime_checkable

from spacy.tokens import Doc

from ..arrays import Bounds
from ..reading import Reading


@runtime_checkable
class Segmenter(Protocol):
    def __call__(self, doc: Doc, reading: Reading) -> Bounds:
        """RETURNS: Positions in `reading.words`, in any order. Spans may overlap."""
