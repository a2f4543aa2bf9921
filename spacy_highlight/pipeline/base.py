"""What both components share: a reader, a segmenter, and a versioned format on disk."""

import multiprocessing
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import srsly
import torch
from safetensors import SafetensorError
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..arrays import Bounds, unique_spans
from ..models.network import with_weights
from ..reading import Reading
from ..segmenters import Segmenter
from ..text.words import split_glued_tokens

FORMAT_VERSION = 1
# A SpanGroup holds its Doc only weakly, so `nlp(text).spans["highlights"]` needs this to be read.
_latest = threading.local()


class ReadingPipe(TrainablePipe):
    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        reader: Model,
        segmenter: Segmenter,
        scorer: Callable | None,
    ) -> None:
        if vocab.lang not in ("en", "xx", None):
            raise ValueError(
                f"{name} reads English only, but the pipeline's lang is {vocab.lang!r}."
            )
        if not callable(segmenter):
            raise ValueError(
                f'segmenter must be a block such as {{"@misc": ...}}, got {segmenter!r}.'
            )
        super().__init__(vocab, model, name, format_version=FORMAT_VERSION)
        self.reader = reader
        self.segmenter = segmenter
        self.scorer = scorer

    def __call__(self, doc: Doc) -> Doc:
        _latest.doc = doc
        split_glued_tokens(doc)
        return super().__call__(doc)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1) -> Iterator[Doc]:
        """One Doc at a time: it fills the encoder, and no result or memory follows the batch."""
        if multiprocessing.parent_process() is not None:
            torch.set_num_threads(1)  # a forked worker hangs on its parent's thread pool
        for doc in stream:
            # After an error that the error handler lets pass, there is no Doc to yield.
            if (processed := self(doc)) is not None:
                yield processed

    def read(self, doc: Doc) -> Reading:
        return self.reader.predict([doc])[0]

    def segment(self, doc: Doc, reading: Reading) -> Bounds:
        return unique_spans(self.segmenter(doc, reading))

    def _train_on(
        self, batch: list[Any], sgd: Optimizer | None, losses: dict[str, float] | None
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if batch:
            loss, backprop = self.model.begin_update(batch)
            backprop(None)
            if sgd:
                self.finish_update(sgd)
            losses[self.name] += loss
        return losses

    def _models(self) -> dict[str, Model]:
        """By the name of their file."""
        return {"model": self.model} | (
            {} if self.reader is self.model else {"reader": self.reader}
        )

    def _dump(self, exclude: Iterable[str]) -> dict[str, bytes]:
        parts = {"cfg": srsly.json_dumps(self.cfg).encode()}
        for name, model in self._models().items():
            # With its weights inside, a saved pipeline stays the same when the package is upgraded.
            if model.shims[0]._model.bundled:
                with_weights(model)
            parts[name] = model.to_bytes()
        return {name: data for name, data in parts.items() if name not in exclude}

    def _restore(self, read: Callable[[str], bytes], place: str, exclude: Iterable[str]) -> Self:
        if "cfg" not in exclude:
            version = srsly.json_loads(read("cfg"))["format_version"]
            if version > FORMAT_VERSION:
                raise ValueError(
                    f"{place} has format {version}. Upgrade spacy-highlight to load it."
                )
        for name, model in self._models().items():
            if name not in exclude:
                load_weights(model, read(name), f"{place}/{name}")
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._dump(exclude))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        parts: Any = srsly.msgpack_loads(bytes_data)
        return self._restore(parts.__getitem__, self.name, exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in self._dump(exclude).items():
            Path(path, name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore(lambda name: Path(path, name).read_bytes(), str(path), exclude)


def load_weights(model: Model, data: bytes, place: str) -> None:
    try:
        model.from_bytes(data)
    except (ValueError, RuntimeError, TypeError, KeyError, SafetensorError) as error:
        raise ValueError(
            f"Cannot load the weights in {place}: they are cut off, or for another architecture."
        ) from error


def make_group(doc: Doc, name: str, tokens: Bounds, label: str, **attrs: list) -> SpanGroup:
    label_id = doc.vocab.strings.add(label)
    spans = [Span(doc, start, end, label_id) for start, end in tokens.tolist()]
    return SpanGroup(doc, name=name, spans=spans, attrs=attrs)
