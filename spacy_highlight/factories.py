"""The two factories. Every spacy.blank() imports this module, so it imports the rest on use."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from thinc.api import Model

if TYPE_CHECKING:
    from .pipeline.highlighter import SubsentenceHighlighter
    from .pipeline.segmenter import SubsentenceSegmenter

_READER = {"@architectures": "spacy_highlight.Reader.v1"}
_SEGMENTER = {"@misc": "spacy_highlight.edu_segmenter.v1"}


@Language.factory(
    "subsentence_segmenter",
    assigns=["doc.spans"],
    retokenizes=True,
    default_config={
        "model": _READER,
        "segmenter": _SEGMENTER,
        "scorer": {"@scorers": "spacy_highlight.segment_scorer.v1"},
    },
    default_score_weights={"sentence_starts_f": 0.2, "edu_starts_f": 0.4, "segments_f": 0.4},
)
def make_segmenter(
    nlp: Language, name: str, model: Model, segmenter: Callable, scorer: Callable | None
) -> "SubsentenceSegmenter":
    from .pipeline.segmenter import SubsentenceSegmenter

    return SubsentenceSegmenter(nlp.vocab, model, name, segmenter=segmenter, scorer=scorer)


@Language.factory(
    "subsentence_highlighter",
    assigns=["doc.spans"],
    retokenizes=True,
    default_config={
        "max_words": None,
        "max_highlights": None,
        "ratio": None,
        "selection": "dpp",
        "reader": _READER,
        "model": {"@architectures": "spacy_highlight.Quality.v1"},
        "segmenter": _SEGMENTER,
        "scorer": {"@scorers": "spacy_highlight.rouge_scorer.v1"},
    },
    default_score_weights={"rouge1_f": 0.5, "rouge2_f": 0.5},
)
def make_highlighter(
    nlp: Language,
    name: str,
    max_words: Any,
    max_highlights: Any,
    ratio: Any,
    selection: str,
    reader: Model,
    model: Model,
    segmenter: Callable,
    scorer: Callable | None,
) -> "SubsentenceHighlighter":
    from .budget import Budget
    from .pipeline.highlighter import SubsentenceHighlighter

    # The budgets are typed Any so that Budget sees them uncoerced, and explains what is wrong.
    budget = Budget(max_words, max_highlights, ratio)
    return SubsentenceHighlighter(
        nlp.vocab,
        model,
        name,
        reader=reader,
        segmenter=segmenter,
        budget=budget,
        selection=selection,
        scorer=scorer,
    )
