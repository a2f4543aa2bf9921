"""One pass over a Doc gives token states, boundaries and verbs."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model, torch2xp, xp2torch
from torch import Tensor, nn

from ..arrays import Bools, Bounds, Floats, Ints, pack, running_total, shifted
from ..reading import Reading
from ..text import forms
from ..text.sentences import decide_sentence_starts
from ..text.words import NEW_BLOCK, NO_GAP, Words
from . import lexicon
from .encoder import WINDOW, Encoder
from .network import Network, read_bundled, wrap
from .precision import one_thread, training_precision
from .span_judge import SpanJudge

WIDTH = 128
N_SYNTAX_BUCKETS = 251
_PASSAGE = 1024  # tokens encoded at a time, which bounds the memory
_RUN, _MARGIN = 128, 6
_N_GAPS = 3


@dataclass
class ReaderExample:
    doc: Doc
    words: Words
    marks: Floats  # shape (n_words, 3): sentence start, EDU start, verb; NaN where unknown
    syntax: Ints  # shape (n_words, 2): buckets of the tag and the relation; -1 where unknown
    spans: Bounds
    sentences: Bounds
    self_contained: Bools


@registry.architectures("spacy_highlight.Reader.v1")
def build_reader(tok2vec: Model | None = None, tok2vec_width: int = 768) -> Model:
    """tok2vec: Replaces the shipped encoder; for example a spacy-transformers layer."""
    return wrap(Reader(tok2vec, tok2vec_width), layers=[tok2vec] if tok2vec else [])


class Reader(Network):
    def __init__(self, tok2vec: Model | None, tok2vec_width: int) -> None:
        super().__init__()
        self.bundled = () if tok2vec else ("lexicon.safetensors", "reader.safetensors")
        self.tok2vec = tok2vec
        self.lexicon = lexicon.Lexicon()
        self.encoder = None if tok2vec else Encoder()
        encoder_width = tok2vec_width if tok2vec else lexicon.WIDTH
        # MiniLM is uncased and blind to white space, and both mark boundaries.
        self.surface = nn.Embedding(forms.N_SHAPES * _N_GAPS, encoder_width)
        nn.init.normal_(self.surface.weight, std=0.01)
        self.project = nn.Linear(encoder_width, WIDTH)
        self.late_surface = nn.Embedding(forms.N_SHAPES * _N_GAPS, WIDTH)
        nn.init.normal_(self.late_surface.weight, std=0.3)
        self.lstm = nn.LSTM(WIDTH, WIDTH, bidirectional=True)
        self.merge = nn.Linear(2 * WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.dropout = nn.Dropout(0.1)
        self.marks = nn.Sequential(nn.Linear(WIDTH, 64), nn.GELU(), nn.Linear(64, 3))
        # Until tags teach it better, every token may be a verb.
        self.marks.get_parameter("2.weight").data[2] = 0
        self.marks.get_parameter("2.bias").data[2] = 0.1
        self.syntax = nn.Linear(WIDTH, 2 * N_SYNTAX_BUCKETS)  # only a training signal
        self.judge = SpanJudge(WIDTH)

    def initialize(self, nlp: Language | None) -> None:
        if self.encoder:
            from ._minilm import load_minilm

            load_minilm(self.lexicon, self.encoder)
        elif self.tok2vec:
            self.load_state_dict(read_bundled("lexicon.safetensors"), strict=False)
            self.tok2vec.initialize()
            width = self.tok2vec.predict([Doc(Vocab(), words=["Hello"])])[0].shape[1]
            if width != self.project.in_features:
                raise ValueError(f"tok2vec_width must be {width}, the width of this encoder.")

    def forward(self, doc: Doc) -> Reading:
        words = Words.from_doc(doc)
        states = torch.empty(len(words), WIDTH, dtype=torch.half, device=self.device)
        logits = np.empty((len(words), 3), dtype=np.float32)
        breaks = _likely_sentence_starts(words)
        given = self._run_tok2vec([doc], [words]) if self.tok2vec and len(words) else None
        half = torch.autocast("cuda", torch.half) if self.device.type == "cuda" else nullcontext()
        with one_thread(), half:
            for start, end in pack(breaks, _PASSAGE).tolist():
                part = slice(start, end)
                vectors, surface = self._embed(words, part)
                vectors = vectors if given is None else given[part]
                found = self._encode(
                    vectors, surface, pack(breaks[part], WINDOW), pack(breaks[part], _RUN), _MARGIN
                )
                states[part] = found
                logits[part] = self.marks(found).float().cpu().numpy()
        preset = doc.to_array("SENT_START").astype(np.int64)
        sentence_starts = decide_sentence_starts(words, logits[:, 0], preset)
        edu_starts = sentence_starts | (logits[:, 1] > 0)
        verbs = logits[:, 2] > 0
        return Reading(words, sentence_starts, edu_starts, verbs, states, self.judge.predict)

    def loss(self, batch: Sequence[ReaderExample]) -> Tensor:
        texts = [example.words for example in batch]
        offsets = running_total(np.array([len(words) for words in texts]))

        def join(spans: list[Bounds]) -> Bounds:
            return np.concatenate([part + at for part, at in zip(spans, offsets, strict=False)])

        embedded = [self._embed(words, slice(None)) for words in texts]
        vectors, surface = (torch.cat(parts) for parts in zip(*embedded, strict=True))
        # Hiding a few words teaches the reader to do without those that it does not know.
        vectors = vectors * (torch.rand(len(vectors), 1, device=self.device) > 0.03)
        if self.tok2vec:
            vectors = self._run_tok2vec([example.doc for example in batch], texts)
        windows = join([pack(_likely_sentence_starts(words), WINDOW) for words in texts])
        with training_precision():
            states = self._encode(vectors, surface, windows, np.c_[offsets[:-1], offsets[1:]], 0)
            syntax_logits = self.syntax(states).view(-1, N_SYNTAX_BUCKETS)
        states = states.float()

        entropy = nn.functional.binary_cross_entropy_with_logits
        marks = self.tensor(np.concatenate([e.marks for e in batch]), torch.float)
        known = ~marks.isnan()
        total = 4 * entropy(self.marks(states)[known], marks[known], reduction="sum")
        syntax = self.tensor(np.concatenate([e.syntax for e in batch]).ravel())
        total += 0.3 * nn.functional.cross_entropy(
            syntax_logits.float(), syntax, ignore_index=-1, reduction="sum"
        )
        spans, sentences = join([e.spans for e in batch]), join([e.sentences for e in batch])
        verdicts = self.tensor(np.concatenate([e.self_contained for e in batch]), torch.float)
        total += 3 * entropy(self.judge(states, spans, sentences), verdicts, reduction="sum")
        return total / len(states)

    def _embed(self, words: Words, part: slice) -> tuple[Tensor, Tensor]:
        used, form_ids = np.unique(words.form_ids[part], return_inverse=True)
        found = [words.forms[i] for i in used.tolist()]
        shapes = np.array([form.shape for form in found])[form_ids]
        vectors = self.lexicon(found).index_select(0, self.tensor(form_ids))
        return vectors, self.tensor(shapes * _N_GAPS + words.gaps[part])

    def _encode(
        self, vectors: Tensor, surface: Tensor, windows: Bounds, runs: Bounds, margin: int
    ) -> Tensor:
        """The LSTM reads the runs side by side, each with `margin` tokens of its neighbours."""
        vectors = vectors + self.surface(surface)
        if self.encoder:
            vectors = self.encoder(vectors, windows)
        inputs = self.dropout(self.project(vectors) + self.late_surface(surface))
        seen = np.clip(runs + np.array([-margin, margin]), 0, len(inputs))
        rows = [inputs[start:end] for start, end in seen.tolist()]
        outputs = self.lstm(nn.utils.rnn.pad_sequence(rows))[0].unbind(1)
        kept = (runs - seen[:, :1]).tolist()
        context = torch.cat([row[a:b] for row, (a, b) in zip(outputs, kept, strict=True)])
        return self.norm(inputs + self.merge(context))

    def _run_tok2vec(self, docs: list[Doc], texts: list[Words]) -> Tensor:
        assert self.tok2vec is not None
        outputs, backprop = self.tok2vec(docs, self.training)
        tensors = [xp2torch(output, requires_grad=self.training) for output in outputs]
        joined = torch.cat(tensors)
        if self.training:

            def pass_back(gradient: Tensor) -> None:
                backprop([torch2xp(part) for part in gradient.split([len(d) for d in docs])])

            joined.register_hook(pass_back)
        starts = running_total(np.array([len(doc) for doc in docs]))
        rows = [words.token_ids + at for words, at in zip(texts, starts, strict=False)]
        return joined[self.tensor(np.concatenate(rows))]


def _likely_sentence_starts(words: Words) -> Bools:
    after_stop = shifted(words.has(forms.TERMINAL)) & (words.gaps != NO_GAP)
    return (words.gaps == NEW_BLOCK) | after_stop & ~words.has(forms.LOWER)
