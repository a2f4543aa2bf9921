"""Have a language model write questions about training texts."""

import random
from pathlib import Path

import spacy
import srsly
import torch
import typer
from spacy.tokens import Span
from spacy.util import fix_random_seed, minibatch
from transformers import AutoModelForQuestionAnswering, AutoModelForSeq2SeqLM, AutoTokenizer

from ..models.precision import training_precision
from .records import Record, allows_commercial_use, read_split

MODEL = "google/flan-t5-base"
CHECKER = "distilbert/distilbert-base-cased-distilled-squad"
_EXPOSITORY = ("academic", "bio", "news", "textbook", "voyage")


def _prompt(answer: Span) -> str:
    context = answer.sent
    # Most questions that people ask draw on one sentence.
    if answer.start % 4 == 0:
        context = answer.doc[answer.doc[max(context.start - 1, 0)].sent.start : context.end]
    passage = " ".join(context.text.split()[-70:])
    return f'Passage: {passage}\n\nWrite a question about the passage whose answer is "{answer}".'


@torch.no_grad()
def check_answers(records: list[Record]) -> list[Record]:
    """The writer often asks about something else nearby, so a second model finds each answer."""
    tokenizer = AutoTokenizer.from_pretrained(CHECKER)
    model = AutoModelForQuestionAnswering.from_pretrained(CHECKER)
    for record in records:
        text, asked, record["questions"] = record["documents"][0], record["questions"], []
        for question in asked:
            at = max(question["answer"][0] - 350, 0)
            passage = text[at : question["answer"][1] + 150]
            pieces = tokenizer(question["query"], passage, return_tensors="pt")
            with training_precision():
                output = model(pieces["input_ids"])
            starts, ends = (x[0].float().softmax(0) for x in output.to_tuple())
            first, last = int(starts.argmax()), int(ends.argmax())
            in_passage = pieces.sequence_ids()[first] == pieces.sequence_ids()[last] == 1
            if in_passage and first <= last and starts[first] * ends[last] > 0.5:
                start, end = pieces.token_to_chars(first).start, pieces.token_to_chars(last).end
                record["questions"].append({**question, "answer": [at + start, at + end]})
    return [record for record in records if record["questions"]]


def main(data: Path, output: Path, per_text: int = 10, n_news: int = 25) -> None:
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
    written = [{"documents": [doc.text], "questions": asked} for doc, asked in questions.items()]
    srsly.write_jsonl(output, check_answers(written))


if __name__ == "__main__":
    typer.run(main)
