"""Have a language model write questions about training texts."""

import random
from pathlib import Path

import spacy
import srsly
import torch
import typer
from spacy.tokens import Span
from spacy.util import fix_random_seed, minibatch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from ..models.precision import training_precision
from .records import allows_commercial_use, read_split

MODEL = "google/flan-t5-base"
_EXPOSITORY = ("academic", "bio", "news", "textbook", "voyage")


def _prompt(answer: Span) -> str:
    sentence = answer.sent
    context = answer.doc[answer.doc[max(sentence.start - 1, 0)].sent.start : sentence.end]
    passage = " ".join(context.text.split()[-70:])
    return f'Passage: {passage}\n\nWrite a question about the passage whose answer is "{answer}".'


def main(data: Path, output: Path, per_text: int = 12, n_news: int = 25) -> None:
    fix_random_seed(0)
    records = [
        record
        for record in read_split(data / "gum", "train")
        if allows_commercial_use(record) and record["id"].split("_")[1] in _EXPOSITORY
    ]
    records += random.sample(read_split(data / "cnndm", "train"), n_news)
    docs = list(spacy.load("en_core_web_sm").pipe(record["documents"][0] for record in records))
    answers = []
    for doc in docs:
        chunks = [chunk for chunk in doc.noun_chunks if chunk.root.pos_ == "NOUN"]
        for spans in (doc.ents, chunks):
            usable = [span for span in spans if len(span.sent) > 8]
            answers += random.sample(usable, min(per_text // 2, len(usable)))

    tokenizer, model = (
        AutoTokenizer.from_pretrained(MODEL),
        AutoModelForSeq2SeqLM.from_pretrained(MODEL),
    )
    questions: dict = {doc: [] for doc in docs}
    with torch.no_grad(), training_precision():
        for batch in minibatch(sorted(answers, key=lambda answer: len(_prompt(answer))), 48):
            inputs = tokenizer(
                [_prompt(answer) for answer in batch], padding=True, return_tensors="pt"
            )
            # Sampled questions copy less of their passage, and so are more like people's.
            pieces = model.generate(**inputs, max_new_tokens=22, do_sample=True, top_k=5)
            for answer, query in zip(
                batch, tokenizer.batch_decode(pieces, skip_special_tokens=True), strict=True
            ):
                if answer.text.lower() not in query.lower():
                    offsets = [answer.start_char, answer.end_char]
                    questions[answer.doc].append({"query": query, "answer": offsets})
    srsly.write_jsonl(
        output,
        (
            {"documents": [doc.text], "questions": asked}
            for doc, asked in questions.items()
            if asked
        ),
    )


if __name__ == "__main__":
    typer.run(main)
