"""Runs a spaCy pipeline over documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .document import MAX_CHARACTERS, Document, highlights_of

if TYPE_CHECKING:
    from spacy.language import Language

_FACTORY = "subsentence_highlighter"


class SettingsError(ValueError):
    """The run as a whole cannot be done as asked."""


@dataclass(kw_only=True)
class DocumentHighlighter:
    """A pipeline with its budget. It loads on first use, so bad input fails without that wait.

    model: The name or path of a pipeline with a highlighter. The default is the bundled one.
    """

    model: str | None = None
    gpu_id: int | None = None
    max_words: int | None = None
    max_highlights: int | None = None
    ratio: float | None = None
    query: str | None = None

    def __call__(self, documents: Sequence[Document]) -> None:
        """Set the highlights of documents that share one budget."""
        nlp, highlighter = self._pipeline
        docs = list(nlp.pipe(document.prose for document in documents))
        highlighter.highlight(docs, **self._settings)
        for document, doc in zip(documents, docs, strict=True):
            document.highlights = highlights_of(doc)

    def load(self) -> None:
        """Load the pipeline now, and raise SettingsError if it or a setting is wrong."""
        _ = self._pipeline

    @property
    def _settings(self) -> dict[str, Any]:
        names = "max_words", "max_highlights", "ratio", "query"
        return {name: getattr(self, name) for name in names}

    @cached_property
    def _pipeline(self) -> tuple["Language", Any]:
        if self.gpu_id is not None:
            _use_gpu(self.gpu_id)
        nlp = _load(self.model)
        nlp.max_length = MAX_CHARACTERS
        names = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == _FACTORY]
        if not names:
            raise SettingsError(f"the pipeline {self.model} has no {_FACTORY} component")
        # The pipes before it still run; it is called apart, with the budget.
        highlighter = nlp.get_pipe(names[0])
        nlp.select_pipes(disable=nlp.pipe_names[nlp.pipe_names.index(names[0]) :])
        try:
            highlighter.highlight(nlp.make_doc(""), **self._settings)  # type: ignore[attr-defined]
        except ValueError as error:
            raise SettingsError(str(error)) from error
        return nlp, highlighter


def _use_gpu(gpu_id: int) -> None:
    import spacy

    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise SettingsError(
            f"cannot use GPU {gpu_id}: {error}. Leave out --gpu-id to run on the CPU."
        ) from error


def _load(model: str | None) -> "Language":
    import spacy

    if model is None:
        nlp = spacy.blank("en")
        nlp.add_pipe(_FACTORY)
        return nlp
    try:
        return spacy.load(model)
    except (OSError, ValueError) as error:
        raise SettingsError(f"cannot load the pipeline {model}: {error}") from error
