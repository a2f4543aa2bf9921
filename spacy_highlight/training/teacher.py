"""Label plain text with boundaries and trees, for the small reader to learn from.

GUM alone is too small for a two-layer encoder. A larger model that also sees a parse learns
GUM's sentence and EDU boundaries, and then marks them in passages of the summary corpora.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import spacy
import torch
import typer
from spacy.tokens import Doc, DocBin, Span, Token
from spacy.util import fix_random_seed, minibatch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from ..models.precision import training_precision
from .records import read_split
from .treebank import read_treebank, set_edus

WINDOW = 192
BUCKETS = 509
N_PARSE_FEATURES = 6


class Teacher(nn.Module):
    def __init__(self, name: str, n_layers: int) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
        self.encoder = AutoModel.from_pretrained(name, num_hidden_layers=n_layers)
        self.encoder.embeddings.requires_grad_(False)
        self.parse = nn.Embedding(N_PARSE_FEATURES * BUCKETS, 32)
        width = self.encoder.config.hidden_size + 32 * N_PARSE_FEATURES
        self.lstm = nn.LSTM(width, 128, bidirectional=True, batch_first=True)
        self.output = nn.Linear(256, 2)
        self.dropout = nn.Dropout(0.2)

    def forward(self, windows: list[Span]) -> list[Tensor]:
        """Logits of a sentence start and of an EDU start, shape (n_tokens, 2) per window."""
        pieces = self.tokenizer(
            [[token.text for token in window] for window in windows],
            is_split_into_words=True,
            padding=True,
            truncation=True,
            return_tensors="pt",
        )
        with training_precision():
            states = self.encoder(**pieces).last_hidden_state
        rows = []
        for i, window in enumerate(windows):
            first_piece = {word: j for j, word in reversed(list(enumerate(pieces.word_ids(i))))}
            words = states[i, [first_piece.get(word, 0) for word in range(len(window))]]
            parse = self.parse(torch.tensor([_parse_features(token) for token in window]))
            rows.append(torch.cat([words, parse.flatten(1)], dim=1))
        padded = nn.utils.rnn.pad_sequence(rows, batch_first=True)
        logits = self.output(self.dropout(self.lstm(self.dropout(padded))[0]))
        return [logits[i, : len(window)] for i, window in enumerate(windows)]


def _parse_features(token: Token) -> list[int]:
    before = token.nbor(-1) if token.i else token
    opened = [token, *(a for a in token.ancestors if a.left_edge == token)][-1]
    closed = [before, *(a for a in before.ancestors if a.right_edge == before)][-1]
    values = [token.tag, token.dep, opened.dep, opened.pos, closed.dep, len(token.whitespace_)]
    return [i * BUCKETS + value % BUCKETS for i, value in enumerate(values)]


def _gold_starts(doc: Doc, gold: Doc) -> Tensor:
    kinds = [{span.start_char for span in spans} for spans in (gold.sents, gold.spans["edus"])]
    return torch.tensor([[float(token.idx in kind) for kind in kinds] for token in doc])


def _train(teacher: Teacher, examples: list[tuple[Doc, Tensor]], epochs: int) -> None:
    windows = []
    for _ in range(epochs):
        epoch = [
            (doc[max(start, 0) : start + WINDOW], starts[max(start, 0) : start + WINDOW])
            for doc, starts in examples
            for start in range(-random.randrange(WINDOW // 2), len(doc), WINDOW)
        ]
        windows += random.sample(epoch, len(epoch))
    batches = list(minibatch(windows, 3))
    fresh = [p for name, p in teacher.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": teacher.encoder.parameters(), "lr": 8e-5}, {"params": fresh, "lr": 1e-3}]
    optimizer = torch.optim.AdamW(groups, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 15, len(batches))
    teacher.train()
    for step, batch in enumerate(batches):
        logits = torch.cat(teacher([window for window, _ in batch]))
        targets = torch.cat([starts for _, starts in batch])
        loss = nn.functional.binary_cross_entropy_with_logits(logits, targets)
        loss.backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            print(f"step {step} of {len(batches)}: loss {loss.item():.4f}", flush=True)
    teacher.eval()


@torch.no_grad()
def _predict(teacher: Teacher, doc: Doc) -> Tensor:
    windows = [doc[start : start + 320] for start in range(0, len(doc), 320)]
    return torch.cat(teacher(windows)) > 0


def _passages(texts: list[str], n_words: int) -> Iterator[str]:
    """About 160 words from each text, with the openings that readers mark most well represented."""
    while n_words > 0:
        for text in random.sample(texts, len(texts)):
            sentences = re.split(r"(?<=[a-z]{4}\.\s)(?=\s*[A-Z\"])", text)
            start = 0 if random.random() < 0.3 else random.randrange(len(sentences))
            passage = ""
            for sentence in sentences[start:]:
                passage += sentence
                if len(passage.split()) > 140:
                    break
            n_words -= len(passage.split())
            yield passage.strip()
            if n_words <= 0:
                return


def main(
    data: Path,
    output: Path,
    model: str = "FacebookAI/roberta-base",
    layers: int = 6,
    parser: str = "en_core_web_md",
    epochs: int = 2,
    words: int = 1_000_000,
) -> None:
    """Train the teacher on DATA/gum, and label passages of DATA/cnndm and DATA/scisumm."""
    fix_random_seed(0)
    nlp = spacy.load(parser, exclude=["ner"])
    train, dev = (
        [
            (doc := nlp(gold.text), _gold_starts(doc, gold))
            for gold in read_treebank(data / "gum", split, nlp.vocab)
        ]
        for split in ("train", "dev")
    )
    teacher = Teacher(model, layers)
    output.mkdir(parents=True, exist_ok=True)
    _train(teacher, train, epochs)
    torch.save(teacher.state_dict(), output / "teacher.pt")
    found = torch.cat([_predict(teacher, doc) for doc, _ in dev])
    wanted = torch.cat([starts for _, starts in dev])
    f1 = 2 * (found * wanted).sum(0) / (found + wanted).sum(0)
    print(f"dev F1: sentences {f1[0]:.3f}, EDUs {f1[1]:.3f}", flush=True)

    passages: list[str] = []
    for corpus, share in (("cnndm", 0.8), ("scisumm", 0.2)):
        texts = [record["documents"][0] for record in read_split(data / corpus, "train")]
        passages += _passages(texts, int(words * share))
    random.shuffle(passages)
    for shard, batch in enumerate(minibatch(passages, 500)):
        docs = list(nlp.pipe(batch, batch_size=32))
        with training_precision():  # from out here, it casts the weights only once
            predictions = [_predict(teacher, doc) for doc in docs]
        for doc, starts in zip(docs, predictions, strict=True):
            starts[0] = True
            set_edus(doc, starts.any(dim=1).nonzero()[:, 0].tolist())
            # The parser's own sentences stay with its trees.
            doc.spans["sentence_starts"] = [doc[i : i + 1] for i in range(len(doc)) if starts[i, 0]]
        DocBin(docs=docs).to_disk(output / f"{shard:03}.spacy")


if __name__ == "__main__":
    typer.run(main)
