"""How often do the highlights for a question contain its answer?"""

import math
from collections import Counter
from statistics import fmean

from spacy.language import Language

from ..training.records import Record
from .baselines import cut, split_sentences
from .rouge import tokenize


def bm25(sentences: list[str], query: str, k1: float = 1.5, b: float = 0.75) -> list[str]:
    """RETURNS: The sentences, best first."""
    bags = [Counter(tokenize(sentence)) for sentence in sentences]
    mean_length = fmean(bag.total() for bag in bags)
    scores = [0.0] * len(bags)
    for term in tokenize(query):
        n_holding = sum(term in bag for bag in bags)
        idf = math.log(1 + (len(bags) - n_holding + 0.5) / (n_holding + 0.5))
        for i, bag in enumerate(bags):
            damping = k1 * (1 - b + b * bag.total() / mean_length)
            scores[i] += idf * bag[term] * (k1 + 1) / (bag[term] + damping)
    return [sentences[i] for i in sorted(range(len(bags)), key=lambda i: -scores[i])]


def answer_rates(nlp: Language, records: list[Record], max_words: int = 40) -> dict[str, float]:
    highlight = nlp.get_pipe("subsentence_highlighter").highlight  # type: ignore[attr-defined]
    hits: dict[str, list[bool]] = {"BM25": [], "highlights": []}
    for record in records:
        text = record["documents"][0]
        doc, sentences = nlp(text), split_sentences(text)
        for question in record["questions"]:
            answer = " ".join(text[slice(*question["answer"])].split())
            marked = highlight(doc, query=question["query"], max_words=max_words).spans[
                "highlights"
            ]
            hits["highlights"].append(answer in cut((span.text for span in marked), max_words))
            hits["BM25"].append(answer in cut(bm25(sentences, question["query"]), max_words))
    return {name: fmean(found) for name, found in hits.items()}
