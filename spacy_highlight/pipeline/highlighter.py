"""The `subsentence_highlighter` component."""

import uuid
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import expit
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..analysis import Analysis, analyse
from ..arrays import Bounds, Floats, running_total
from ..budget import Budget
from ..candidates import Candidates
from ..evaluation.rouge import highlighted_text
from ..models.network import initialize, with_weights
from ..models.relevance import build_relevance, match_features
from ..models.selector import Labelled, Scores, Source
from ..segmenters import Segmenter
from ..text.words import split_glued_tokens
from ..training.clusters import split_cluster
from .base import ReadingPipe, load_weights, make_group

Docs = TypeVar("Docs", Doc, Sequence[Doc])

# Both live as long as their Doc, and hold the stamp of the weights that made them.
_analyses: WeakKeyDictionary[Doc, tuple[uuid.UUID, Analysis]] = WeakKeyDictionary()
_labelled: WeakKeyDictionary[Doc, tuple[uuid.UUID, Labelled]] = WeakKeyDictionary()


class SubsentenceHighlighter(ReadingPipe):
    """Sets doc.spans["highlights"]. Training it trains the quality model; the reader is frozen."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        reader: Model,
        segmenter: Segmenter,
        budget: Budget,
        selection: str,
        scorer: Callable | None,
    ) -> None:
        if selection not in ("dpp", "topk"):
            raise ValueError(f'selection must be "dpp" or "topk", got {selection!r}.')
        super().__init__(vocab, model, name, reader=reader, segmenter=segmenter, scorer=scorer)
        self.budget = budget
        self.selection = selection
        self.relevance = build_relevance()
        self._reader_stamp = self._model_stamp = uuid.uuid4()

    def highlight(
        self,
        docs: Docs,
        *,
        max_words: int | None = None,
        max_highlights: int | None = None,
        ratio: float | None = None,
        query: str | None = None,
    ) -> Docs:
        """Highlight a Doc, or several under one budget, and return what was given.

        A budget given here replaces the component's. With a query, mark what answers it.
        """
        budget = Budget(max_words, max_highlights, ratio)
        if query is not None and not (isinstance(query, str) and query.strip()):
            raise ValueError(f"query must be a text with at least one word, got {query!r}.")
        given = [docs] if isinstance(docs, Doc) else docs
        if not isinstance(given, list | tuple) or not all(isinstance(doc, Doc) for doc in given):
            raise TypeError("highlight() takes a Doc or a list of Docs. Use nlp.make_doc(text).")
        cluster = list(dict.fromkeys(given))
        for doc in cluster:
            split_glued_tokens(doc)
        self._mark(
            cluster, self.predict(cluster), self.budget if budget.is_default else budget, query
        )
        return docs

    def predict(self, docs: Iterable[Doc]) -> list[Analysis]:
        return [self._analyse(doc) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], scores: list[Analysis]) -> None:
        for doc, analysis in zip(docs, scores, strict=True):
            self._mark([doc], [analysis], self.budget, None)

    def _analyse(self, doc: Doc) -> Analysis:
        given = _given_segments(doc)
        stamp, known = _analyses.get(doc, (None, None))
        is_current = known and stamp == self._model_stamp and known.words.n_tokens == len(doc)
        if known and is_current and given is not None and np.array_equal(given, known.tokens):
            return known
        source, tokens = self._make_source(doc, given)
        scores = Scores(np.zeros(0), np.zeros((len(source.reading.words), 2)))
        if len(tokens):
            scores = self.model.predict([source])[0]
        analysis = analyse(source, tokens, scores)
        _analyses[doc] = self._model_stamp, analysis
        return analysis

    def _make_source(self, doc: Doc, tokens: Bounds | None) -> tuple[Source, Bounds]:
        reading = self.read(doc)
        if tokens is None:
            segments = self.segment(doc, reading)
            tokens = reading.words.in_doc(segments)
        else:
            segments = reading.words.token_ids.searchsorted(tokens)
            in_prose = segments[:, 1] > segments[:, 0]
            segments, tokens = segments[in_prose], tokens[in_prose]
        return Source(reading, segments, with_weights(self.reader).lexicon), tokens

    def _mark(
        self, docs: list[Doc], analyses: list[Analysis], budget: Budget, query: str | None
    ) -> None:
        offsets = running_total(np.array([len(a.segments) for a in analyses], dtype=np.int64))
        ranks, scores = np.full(offsets[-1], -1), np.zeros(offsets[-1])
        if offsets[-1]:
            chosen, logits = self._choose(analyses, budget, query)
            ranks[chosen], scores = np.arange(len(chosen)), expit(logits)
        for doc, analysis, start, end in zip(docs, analyses, offsets, offsets[1:], strict=False):
            if not doc.spans.get("segments"):
                doc.spans["segments"] = make_group(doc, "segments", analysis.tokens, "SEGMENT")
            rows = np.flatnonzero(ranks[start:end] >= 0)
            doc.spans["highlights"] = make_group(
                doc,
                "highlights",
                analysis.tokens[rows],
                "HIGHLIGHT",
                scores=scores[start + rows].tolist(),
                ranks=ranks[start + rows].tolist(),
            )

    def _choose(
        self, analyses: list[Analysis], budget: Budget, query: str | None
    ) -> tuple[list[int], Floats]:
        """RETURNS: The chosen segments, best first, and the logits of all."""
        share = with_weights(self.model).embedding_share.item()
        lexicon = with_weights(self.reader).lexicon
        candidates = Candidates(analyses, lexicon, share if self.selection == "dpp" else None)
        if query is None:
            return candidates.summarize(budget)
        features = match_features(query, analyses, candidates.terms, lexicon)
        return candidates.answer(self.relevance.predict([features])[0].cpu().numpy(), budget)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        from_scratch: bool = False,
        reader_path: Path | None = None,
    ) -> None:
        """from_scratch: Do not start the quality model from the bundled weights.
        reader_path: The folder of a trained `subsentence_segmenter`, whose reader to use.
        """
        if reader_path is not None:
            path = Path(reader_path, "model")
            load_weights(self.reader, path.read_bytes(), str(path))
        with_weights(self.reader)
        initialize(self.model, nlp, from_scratch=from_scratch)
        self._reader_stamp = self._model_stamp = uuid.uuid4()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from each reference's `spans["highlights"]` and `user_data["references"]`."""
        validate_examples(examples, "SubsentenceHighlighter.update")
        references = [eg.reference for eg in examples if "highlights" in eg.reference.spans]
        batch = [labelled for doc in references if (labelled := self._label(doc)).sources]
        self._model_stamp = uuid.uuid4()
        return self._train_on(batch, sgd, losses)

    def _label(self, reference: Doc) -> Labelled:
        """The reader is frozen, so each reference is read once, not once an epoch."""
        stamp, known = _labelled.get(reference, (None, None))
        if known and stamp == self._reader_stamp:
            return known
        sources, chosen = [], []
        for doc in split_cluster(reference):
            wanted = {(span.start, span.end) for span in doc.spans["highlights"]}
            given = _given_segments(doc)
            source, tokens = self._make_source(doc, given)
            candidates = set(map(tuple, tokens.tolist()))
            if not wanted <= candidates:
                source, tokens = self._make_source(doc, np.array(sorted(candidates | wanted)))
            if len(tokens):
                sources.append(source)
                chosen += [span in wanted for span in map(tuple, tokens.tolist())]
        summaries = reference.user_data.get("references") or [highlighted_text([reference])]
        labelled = Labelled(sources, np.array(chosen), summaries)
        _labelled[reference] = self._reader_stamp, labelled
        return labelled

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, highlight=self.highlight, **kwargs) if self.scorer else {}

    def _models(self) -> dict[str, Model]:
        return super()._models() | {"relevance": self.relevance}

    def _restore(self, read: Callable[[str], bytes], place: str, exclude: Iterable[str]) -> Self:
        self._reader_stamp = self._model_stamp = uuid.uuid4()
        return super()._restore(read, place, exclude)


def _given_segments(doc: Doc) -> Bounds | None:
    spans = sorted({(span.start, span.end) for span in doc.spans.get("segments", [])})
    return np.array(spans) if spans else None
