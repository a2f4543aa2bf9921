"""Variants of labelled passages: other styles of writing, and clauses under a governor."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from . import frames

_GROUPS = ("sentences", "edus", "segments")


@dataclass
class Builder:
    """Assembles a reference Doc from parts of others."""

    words: list[str] = field(default_factory=list)
    spaces: list[bool] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    groups: dict[str, list[tuple[int, int]]] = field(
        default_factory=lambda: {g: [] for g in _GROUPS}
    )

    def add(self, word: str, space: bool = True, tag: str = "", dep: str = "") -> None:
        self.words.append(word)
        self.spaces.append(space)
        self.tags.append(tag)
        self.deps.append(dep)

    def copy(
        self, span: Span, groups: Iterable[str] = _GROUPS, spell: Callable[[Token], str] = str
    ) -> None:
        """spell: A token's new text; an empty one drops the token."""
        positions = []
        for token in span:
            positions.append(len(self.words))
            if word := spell(token):
                self.add(word, bool(token.whitespace_), token.tag_, token.dep_)
            elif self.spaces:
                self.spaces[-1] = True
        positions.append(len(self.words))
        for group in groups:
            for inner in span.doc.spans[group]:
                if span.start <= inner.start < span.end and (
                    group != "segments" or inner.end <= span.end
                ):
                    end = min(inner.end, span.end)
                    self.groups[group].append(
                        (positions[inner.start - span.start], positions[end - span.start])
                    )

    def build(self, vocab: Vocab) -> Doc:
        doc = Doc(vocab, self.words, self.spaces, tags=self.tags, deps=self.deps)
        for group, spans in self.groups.items():
            doc.spans[group] = [doc[start:end] for start, end in spans if start < end]
        return doc


def restyle(span: Span) -> Doc:
    """The passage as it is, or now and then as a transcript, in lower case or in capitals."""
    styles: list[Callable[[Token], str]] = [
        str,
        lambda t: "" if t.is_space or (t.is_punct and t.tag_ != "POS") else t.lower_,
        lambda t: t.lower_,
        lambda t: t.text.upper(),
        lambda t: "" if t.is_space else t.text,
    ]
    builder = Builder()
    builder.copy(span, spell=random.choices(styles, weights=[78, 7, 4, 3, 8])[0])
    return builder.build(span.doc.vocab)


def frame_clauses(clauses: list[Span]) -> Doc:
    """One sentence for each clause, most of them governing it."""
    builder = Builder()
    for clause in clauses:
        is_free = random.random() < 0.3
        start = len(builder.words)
        edu_starts = [start]
        for word in frames.fill(random.choice(frames.FREE if is_free else frames.GOVERNING)):
            if word == "|":
                edu_starts.append(len(builder.words))
            elif word == "_":
                at = len(builder.words)
                builder.copy(clause, ["segments"] if is_free else [])
                builder.spaces[-1] = True
                if clause[0].tag_ not in ("NNP", "NNPS") and clause[0].text != "I":
                    builder.words[at] = clause[0].lower_
                inner = (edu.start for edu in clause.doc.spans["edus"])
                edu_starts += [
                    at + i - clause.start for i in inner if clause.start < i < clause.end
                ]
            else:
                if word in ",:":
                    builder.spaces[-1] = False
                builder.add(word)
        builder.words[start] = builder.words[start][0].upper() + builder.words[start][1:]
        end = len(builder.words)
        builder.spaces[-1] = False
        builder.add(".", tag=".")
        builder.groups["sentences"].append((start, end + 1))
        builder.groups["segments"].append((start, end))
        builder.groups["edus"] += zip(edu_starts, [*edu_starts[1:], end + 1], strict=True)
    return builder.build(clauses[0].doc.vocab)
