"""A Doc's tokens as arrays, without the accidents of how the text was saved."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.tokens import Doc, Span

from ..arrays import Bools, Bounds, Ints, running_total, shifted
from . import forms
from .forms import Form, describe
from .layout import Block, find_blocks

NO_GAP, SPACE, NEW_BLOCK = range(3)


@dataclass
class Words:
    """The visible tokens of a Doc's prose. Every stage counts positions in these, not in the Doc.

    It holds no reference to the Doc, so it can be cached for as long as the Doc lives.
    """

    text: str
    n_tokens: int  # of the Doc
    blocks: list[Block]
    forms: list[Form]  # each distinct token, once
    form_ids: Ints
    flags: Ints
    stems: Ints
    gaps: Ints  # what stands before the token: NO_GAP, SPACE or NEW_BLOCK
    token_ids: Ints
    chars: Bounds
    word_ids: Ints  # which item of text.split() holds the token
    block_ids: Ints

    @classmethod
    def from_doc(cls, doc: Doc) -> "Words":
        orths, starts, lengths, spaces = doc.to_array(["ORTH", "IDX", "LENGTH", "SPACY"]).T
        distinct, form_ids = np.unique(orths, return_inverse=True)
        strings = [doc.vocab.strings[orth] for orth in distinct.tolist()]
        spelled = np.array([(s, s + " ") for s in strings], dtype=object).reshape(-1, 2)
        text = "".join(spelled[form_ids, spaces])  # several times faster than doc.text
        found = [describe(string) for string in strings]
        flags, stems = np.array([(f.flags, f.stem) for f in found], np.int64).reshape(-1, 2).T
        is_space = np.array([string.isspace() for string in strings], dtype=bool)[form_ids]
        word_ids = np.cumsum(shifted(is_space | (spaces > 0)) & ~is_space)

        blocks = find_blocks(text)
        edges = np.array([(block.start, block.end) for block in blocks]).ravel()
        chars = np.stack([starts, starts + lengths], axis=1).astype(np.int64)
        region = np.searchsorted(edges, chars[:, 1] - 1, side="right")  # odd inside a block
        kept = np.flatnonzero((region % 2 == 1) & (flags[form_ids] & forms.BLANK == 0))
        form_ids, word_ids, block_ids = form_ids[kept], word_ids[kept], region[kept] // 2
        gaps = np.where(np.diff(word_ids, prepend=-1) > 0, SPACE, NO_GAP)
        gaps[np.diff(block_ids, prepend=-1) > 0] = NEW_BLOCK
        return cls(
            text=text,
            n_tokens=len(doc),
            blocks=blocks,
            forms=found,
            form_ids=form_ids,
            flags=flags[form_ids],
            stems=stems[form_ids],
            gaps=gaps,
            token_ids=kept,
            chars=chars[kept],
            word_ids=word_ids,
            block_ids=block_ids,
        )

    def __len__(self) -> int:
        return len(self.token_ids)

    def has(self, flag: int) -> Bools:
        return self.flags & flag > 0

    @property
    def n_words(self) -> int:
        return int(np.count_nonzero(self.gaps))

    def count(self, spans: Bounds) -> Ints:
        """len(span.text.split()) for each span."""
        return self.word_ids[spans[:, 1] - 1] - self.word_ids[spans[:, 0]] + 1

    @cached_property
    def pauses(self) -> Bools:
        """Commas, colons and dashes, but not hyphens."""
        spaced = np.append(self.gaps[1:], NEW_BLOCK) != NO_GAP
        is_dash = np.zeros(len(self), dtype=bool)
        for i in np.flatnonzero(self.has(forms.PAUSE) & ~spaced):
            is_dash[i] = self.text[self.chars[i, 0] : self.chars[i, 1]] in ("—", "--")
        return self.has(forms.PAUSE) & spaced | is_dash

    def locate(self, spans: Iterable[Span]) -> Bounds:
        """The positions of spans of any Doc with this text. A span outside the prose is empty."""
        chars = np.array([(s.start_char, s.end_char) for s in spans], np.int64).reshape(-1, 2)
        starts = np.searchsorted(self.chars[:, 1], chars[:, 0], side="right")
        ends = np.searchsorted(self.chars[:, 0], chars[:, 1])
        return np.stack([starts, np.maximum(starts, ends)], axis=1)

    def mark_starts(self, spans: Iterable[Span]) -> Bools:
        starts = np.zeros(len(self) + 1, dtype=bool)
        starts[self.locate(spans)[:, 0]] = True
        return starts[:-1]

    def in_doc(self, spans: Bounds) -> Bounds:
        """The same spans as token offsets in the Doc."""
        return np.stack([self.token_ids[spans[:, 0]], self.token_ids[spans[:, 1] - 1] + 1], axis=1)

    def unreadable(self, spans: Bounds, longest_word: int = 200) -> Bools:
        """Which spans hold a run of characters that no one would read as a word."""
        sizes = np.bincount(self.word_ids, weights=self.chars[:, 1] - self.chars[:, 0])
        before = running_total(sizes[self.word_ids] > longest_word)
        return before[spans[:, 1]] > before[spans[:, 0]]


def split_glued_tokens(doc: Doc) -> None:
    """Split tokens such as "2024.Traffic", unless another component has annotated the tokens."""
    orths = doc.to_array("ORTH")
    strings = doc.vocab.strings
    glued = [o for o in np.unique(orths).tolist() if describe(strings[o]).flags & forms.GLUED]
    if not glued or any(doc.spans.values()):
        return
    annotations: list[int | str] = ["TAG", "POS", "LEMMA", "DEP", "ENT_IOB", "SENT_START"]
    if doc.tensor.size or doc.to_array(annotations)[1:].any():
        return
    parts = {orth: forms.GLUE.split(strings[orth]) for orth in glued}
    words: list[str] = []
    spaces: list[bool] = []
    norms: list[int] = []
    for orth, space, norm in doc.to_array(["ORTH", "SPACY", "NORM"]).tolist():
        pieces = parts.get(orth, [orth])
        words += pieces
        spaces += [False] * (len(pieces) - 1) + [bool(space)]
        norms += [0] * len(pieces) if orth in parts else [norm]
    _replace_tokens(doc, words, spaces)
    doc.from_array(["NORM"], np.array(norms, dtype=np.uint64))  # type: ignore[arg-type]


def _replace_tokens(doc: Doc, words: list[str], spaces: list[bool]) -> None:
    """In one pass. The retokenizer walks the whole Doc for each split, which is quadratic."""
    names = "cats", "sentiment", "user_data", "user_hooks", "user_token_hooks", "user_span_hooks"
    kept, old_memory = {name: getattr(doc, name) for name in names}, doc.mem
    Doc.__init__(doc, doc.vocab, words, spaces)
    doc.mem.own_pyref(old_memory)  # a Token from before still points into it
    for name, value in kept.items():
        setattr(doc, name, value)
