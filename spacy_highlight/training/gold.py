"""What a reference Doc says about boundaries and segments.

A reference has sentences (`doc.spans["sentences"]`, or else `doc.sents`), and may have
`doc.spans["edus"]`, `doc.spans["segments"]`, tags and dependency labels. What it lacks is not
trained. Everything is aligned by character, so its tokens need not be the pipeline's.
"""

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..arrays import Bounds, Ints, unique_spans
from ..models.reader import N_SYNTAX_BUCKETS, ReaderExample
from ..reading import Boundaries
from ..segmenters.edu import propose_runs
from ..text.words import Words

_VERB_TAGS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD")


def gold_boundaries(words: Words, reference: Doc) -> Boundaries:
    if "sentences" in reference.spans:
        sentences = list(reference.spans["sentences"])
    else:
        sentences = list(reference.sents) if reference.has_annotation("SENT_START") else []
    sentence_starts = words.mark_starts(sentences)
    sentence_starts[:1] = True
    edu_starts = sentence_starts | words.mark_starts(reference.spans.get("edus", []))
    verb_tags = np.array([reference.vocab.strings[tag] for tag in _VERB_TAGS], dtype=np.uint64)
    tags = _token_values(words, reference)[:, 0]
    return Boundaries(words, sentence_starts, edu_starts, np.isin(tags, verb_tags) | (tags == 0))


def make_reader_example(example: Example) -> ReaderExample:
    reference, words = example.reference, Words.from_doc(example.predicted)
    gold = gold_boundaries(words, reference)
    values = _token_values(words, reference)
    marks = np.stack([gold.sentence_starts, gold.edu_starts, gold.verbs], axis=1).astype(np.float32)
    if not ("sentences" in reference.spans or reference.has_annotation("SENT_START")):
        marks[:, 0] = np.nan
    if "edus" not in reference.spans:
        marks[:, 1] = np.nan
    marks[values[:, 0] == 0, 2] = np.nan
    syntax = np.where(values == 0, -1, (values % N_SYNTAX_BUCKETS).astype(np.int64))

    spans: Bounds = np.empty((0, 2), dtype=np.int64)
    positives = spans
    if "segments" in reference.spans:
        positives = words.locate(reference.spans["segments"])
        positives = positives[positives[:, 1] > positives[:, 0]]
        # The reader's own boundaries will have mistakes, so the check must learn to see them.
        gold.edu_starts |= np.random.random(len(words)) < 0.02
        proposed = [propose_runs(gold, min_words=3), gold.edges.clean(gold.sentences), positives]
        spans = unique_spans(np.concatenate(proposed))
    is_positive = np.isin(_keys(spans), _keys(positives))
    sentences = gold.sentences_of(spans)
    return ReaderExample(example.predicted, words, marks, syntax, spans, sentences, is_positive)


def _token_values(words: Words, reference: Doc) -> Ints:
    """The tag and the relation of the reference token at each word; zeros where there is none."""
    table: np.ndarray = reference.to_array(["IDX", "TAG", "DEP"])
    rows = table[:, 0].astype(np.int64).searchsorted(words.chars[:, 0], side="right") - 1
    return table[rows, 1:]


def _keys(spans: Bounds) -> Ints:
    return spans[:, 0] << 32 | spans[:, 1]
