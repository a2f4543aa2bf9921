"""Are segments and highlights true to their sentence, and complete?"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..training.clauses import is_clause


@dataclass
class GovernorResult:
    n_keep: int = 0
    n_cut: int = 0
    lost: list[str] = field(default_factory=list)  # segments without their governor
    uncut: list[str] = field(default_factory=list)  # sentences that should have been cut


def check_governors(nlp: Language, suite: Path) -> GovernorResult:
    """The format of a suite is given in corpus/README.md."""
    result = GovernorResult()
    for line in suite.read_text(encoding="utf-8").splitlines():
        kind, _, marked = line.partition(" ")
        text = re.sub(r"[][{}]", "", marked)
        (start, end), (first, last) = (_unmark(marked, pair) for pair in ("[]", "{}"))
        parted = [
            span
            for span in nlp(text).spans["segments"]
            if not (span.start_char <= first and last <= span.end_char)
        ]
        if kind == "keep":
            result.n_keep += 1
            result.lost += [
                f"{span.text} <- {text}"
                for span in parted
                if span.start_char < end and start < span.end_char
            ]
        else:
            result.n_cut += 1
            if not any(span.start_char <= start and end <= span.end_char for span in parted):
                result.uncut.append(text)
    return result


def _unmark(marked: str, pair: str) -> tuple[int, int]:
    """From the first opening mark to the last closing one, as offsets without the marks."""
    start, end = marked.index(pair[0]), marked.rindex(pair[1])
    return len(re.sub(r"[][{}]", "", marked[:start])), len(re.sub(r"[][{}]", "", marked[:end]))


def is_gold_clause(span: Span, gold: Doc) -> bool:
    """gold: The same text with trees. A span may cover several of its sentences."""
    aligned = gold.char_span(span.start_char, span.end_char, alignment_mode="expand")
    assert aligned is not None
    sentences = aligned.sents  # type: ignore[attr-defined]
    parts = (gold[max(s.start, aligned.start) : min(s.end, aligned.end)] for s in sentences)
    return all(map(is_clause, parts))
