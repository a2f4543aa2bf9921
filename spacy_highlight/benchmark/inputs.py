"""The benchmark's texts, from the test splits, and the same texts as files."""

import html
import json
from itertools import cycle
from pathlib import Path

from ..training.records import read_split


def read_texts(data: Path, name: str, split: str = "test") -> list[str]:
    return [text for record in read_split(data / name, split) for text in record["documents"]]


def join_to_length(texts: list[str], n_words: int) -> str:
    parts = []
    for text in cycle(texts):
        words = text.split(" ")[:n_words]
        parts.append(" ".join(words))
        n_words -= len(parts[-1].split())
        if n_words <= 0:
            break
    return "\n\n".join(parts)


def write_file(text: str, path: Path) -> None:
    """The suffix gives the format."""
    paragraphs = text.split("\n\n")
    marked_up = [html.escape(paragraph) for paragraph in paragraphs]
    if path.suffix == ".pdf":
        from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer

        parts = [part for body in marked_up for part in (Paragraph(body), Spacer(1, 8))]
        SimpleDocTemplate(str(path)).build(parts)
    elif path.suffix == ".docx":
        import docx

        document = docx.Document()
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
        document.save(str(path))
    else:
        page = f"<html><body><article><p>{'</p><p>'.join(marked_up)}</p></article></body></html>"
        content = {".html": page, ".jsonl": json.dumps({"text": text})}.get(path.suffix, text)
        path.write_text(content, encoding="utf-8")
