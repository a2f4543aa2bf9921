"""The `subsentence_segmenter` component."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..arrays import Bounds
from ..models.network import initialize
from ..segmenters import Segmenter
from ..training.gold import make_reader_example
from .base import ReadingPipe, make_group


class SubsentenceSegmenter(ReadingPipe):
    """Sets doc.spans["segments"]. Training it trains the reader."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        segmenter: Segmenter,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name, reader=model, segmenter=segmenter, scorer=scorer)

    def predict(self, docs: Iterable[Doc]) -> list[Bounds]:
        """RETURNS: The token offsets of each Doc's segments."""
        readings = ((doc, self.read(doc)) for doc in docs)
        return [reading.words.in_doc(self.segment(doc, reading)) for doc, reading in readings]

    def set_annotations(self, docs: Iterable[Doc], scores: list[Bounds]) -> None:
        for doc, segments in zip(docs, scores, strict=True):
            doc.spans["segments"] = make_group(doc, "segments", segments, "SEGMENT")

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        from_scratch: bool = False,
    ) -> None:
        """from_scratch: Start from the pretrained encoder instead of the bundled weights."""
        initialize(self.model, nlp, from_scratch=from_scratch)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        validate_examples(examples, "SubsentenceSegmenter.update")
        batch = [make_reader_example(example) for example in examples]
        return self._train_on([example for example in batch if len(example.words)], sgd, losses)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        # Boundaries are not stored on the Doc, so the scorer needs the reader.
        return self.scorer(examples, read=self.read, **kwargs) if self.scorer else {}
