"""ROUGE with a word limit and the mean over references, on rouge-score's tokens and stems."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from statistics import fmean
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..training.clusters import split_cluster


@cache
def _tokenizer() -> Any:
    from rouge_score.tokenizers import (
        DefaultTokenizer,
    )  # slow to import, and only training needs it

    return DefaultTokenizer(use_stemmer=True)


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    return _tokenizer().tokenize(word)[0]


def tokenize(text: str) -> list[str]:
    return [_stem(word) for word in re.findall("[a-z0-9]+", text.lower())]


def _skip_pairs(tokens: Sequence[str]) -> Counter:
    pairs = Counter((a, b) for i, a in enumerate(tokens) for b in tokens[i + 1 : i + 6])
    return pairs + Counter(tokens[:-1])  # ROUGE-1.5.5 leaves out the last word too


GRAMS: dict[str, Callable[[Sequence[str]], Counter]] = {
    "rouge1": Counter,
    "rouge2": lambda tokens: Counter(pairwise(tokens)),
    "rougeSU4": _skip_pairs,
}


def f1(found: Counter, wanted: Counter) -> float:
    return 2 * (found & wanted).total() / max(found.total() + wanted.total(), 1)


def rouge(
    summary: str, references: Sequence[str], max_words: int | None = None
) -> dict[str, float]:
    """F1 from 0 to 1 for each of GRAMS. max_words: Where the summary is cut."""
    found = tokenize(" ".join(summary.split()[:max_words]))
    wanted = [tokenize(reference) for reference in references]
    return {
        name: fmean(f1(count(found), count(tokens)) for tokens in wanted)
        for name, count in GRAMS.items()
    }


def highlighted_text(docs: Iterable[Doc]) -> str:
    return "\n".join(span.text for doc in docs for span in doc.spans["highlights"])


def score_highlights(
    examples: Iterable[Example], *, highlight: Callable[[list[Doc]], Any], **kwargs: Any
) -> dict[str, float | None]:
    """Compare with `reference.user_data["references"]`, or else with the reference's highlights."""
    scores = []
    for example in examples:
        reference, docs = example.reference, [example.predicted]
        summaries = reference.user_data.get("references")
        if not summaries and "highlights" in reference.spans:
            summaries = [highlighted_text([reference])]
        if len(reference.spans.get("documents", [])) > 1:
            docs = highlight(split_cluster(reference))
        if summaries:
            scores.append(rouge(highlighted_text(docs), summaries))
    return {f"{name}_f": fmean(s[name] for s in scores) if scores else None for name in GRAMS}


@registry.scorers("spacy_highlight.rouge_scorer.v1")
def make_rouge_scorer() -> Callable:
    return score_highlights
