"""Build the reader's corpus from GUM and from the passages that the teacher labelled."""

import random
from collections.abc import Iterator
from pathlib import Path

import spacy
import typer
from spacy.tokens import Doc, DocBin, Span
from spacy.util import fix_random_seed, minibatch

from ..segmenters.edu import propose_runs
from ..text.words import Words
from .augment import frame_clauses, restyle
from .clauses import is_clause, stands_alone
from .gold import gold_boundaries
from .treebank import read_treebank

_PASSAGE_TOKENS = 170


def label_segments(doc: Doc) -> None:
    """Set doc.spans["segments"] to the sentences and runs that stand alone by the Doc's trees."""
    starts = [span.start for span in doc.spans.get("sentence_starts", None) or doc.sents]
    doc.spans["sentences"] = [
        doc[a:b] for a, b in zip(starts, [*starts[1:], len(doc)], strict=True)
    ]
    words = Words.from_doc(doc)
    gold = gold_boundaries(words, doc)
    wholes = [doc[a:b] for a, b in words.in_doc(gold.edges.clean(gold.sentences)).tolist()]
    segments = [span for span in wholes if _holds_clause(span)]
    runs = propose_runs(gold, min_words=3)
    around = words.in_doc(gold.edges.trim(gold.sentences_of(runs))[0])
    for (start, end), (first, last) in zip(
        words.in_doc(runs).tolist(), around.tolist(), strict=True
    ):
        # A tree says nothing of the words beyond it, if the parser split the sentence.
        tree = doc[start].sent
        if tree.start <= first + 1 and last - 1 <= tree.end and stands_alone(doc[start:end]):
            segments.append(doc[start:end])
    doc.spans["segments"] = segments


def _holds_clause(sentence: Span) -> bool:
    return any(is_clause(tree) for tree in sentence.sents)  # type: ignore[attr-defined]


def _sentence_of(span: Span) -> Span:
    return next(s for s in span.doc.spans["sentences"] if s.start <= span.start < s.end)


def _veto_by_entailment(docs: list[Doc], n_checks: int) -> None:
    """Drop segments that the trees allow and an entailment model does not."""
    from ..evaluation.entailment import entails

    # The model is slow, so it sees those that were cut out from under another clause.
    embedded = [s for doc in docs for s in doc.spans["segments"] if s.root.dep_ != "ROOT"]
    checked = random.sample(embedded, min(n_checks, len(embedded)))
    verdicts = entails([(_sentence_of(span).text.strip(), span.text) for span in checked])
    for span, verdict in zip(checked, verdicts, strict=True):
        if not verdict:
            group = span.doc.spans["segments"]
            span.doc.spans["segments"] = [other for other in group if other != span]
    print(f"The entailment model rejected {(~verdicts).sum()} of {len(checked)} segments.")


def _passages(doc: Doc) -> Iterator[Span]:
    start, limit = 0, random.randrange(_PASSAGE_TOKENS // 2, _PASSAGE_TOKENS)
    for sentence in doc.spans["sentences"]:
        if sentence.end - start > limit or sentence.end == len(doc):
            yield doc[start : sentence.end]
            start, limit = sentence.end, _PASSAGE_TOKENS - 15


def _plain_sentences(doc: Doc) -> Iterator[Span]:
    ends = {sentence.start: sentence.end for sentence in doc.spans["sentences"]}
    for span in doc.spans["segments"]:
        is_whole = ends.get(span.start) == span.end + 1 and doc[span.end].text == "."
        opens_plainly = span[0].tag_ in ("DT", "NNP", "NN", "NNS", "PRP", "PRP$", "JJ", "CD", "EX")
        if is_whole and opens_plainly and 4 <= len(span) <= 22 and '"' not in span.text:
            yield span


def main(
    gum: Path, silver: Path, output: Path, gum_repeats: int = 3, entailment_checks: int = 600
) -> None:
    fix_random_seed(0)
    vocab = spacy.blank("en").vocab
    gold, dev = (read_treebank(gum, split, vocab) for split in ("train", "dev"))
    shards = sorted(silver.glob("*.spacy"))
    taught = [doc for path in shards for doc in DocBin().from_disk(path).get_docs(vocab)]
    for doc in gold + dev + taught:
        label_segments(doc)
    if entailment_checks:
        _veto_by_entailment(gold + taught, entailment_checks)
    train = [restyle(doc[:]) for doc in taught if len(doc) <= 2 * _PASSAGE_TOKENS]
    train += [restyle(passage) for doc in gold * gum_repeats for passage in _passages(doc)]
    clauses = [span for doc in gold + taught for span in _plain_sentences(doc)]
    clauses = random.choices(clauses, k=3 * len(train) // 2)
    train += [restyle(frame_clauses(batch)[:]) for batch in minibatch(clauses, 8)]
    output.mkdir(parents=True, exist_ok=True)
    DocBin(docs=train).to_disk(output / "train.spacy")
    DocBin(docs=dev).to_disk(output / "dev.spacy")
    print(f"{len(train)} passages, {sum(map(len, train))} tokens")


if __name__ == "__main__":
    typer.run(main)
