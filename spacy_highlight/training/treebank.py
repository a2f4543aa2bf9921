"""Read GUM's CoNLL-U files as Docs with gold trees, sentences and EDUs."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from .records import allows_commercial_use, find_split, open_text, read_split

PARAGRAPH_BREAK = "\n\n"


def read_treebank(folder: Path, split: str, vocab: Vocab) -> list[Doc]:
    """One split of GUM. Training documents that forbid commercial use are left out."""
    with open_text(find_split(folder, split, "conllu")) as file:
        docs = list(parse_conllu(file.read(), vocab))
    if split != "train":
        return docs
    allowed = {
        record["id"] for record in read_split(folder, split) if allows_commercial_use(record)
    }
    return [doc for doc in docs if doc.user_data["id"] in allowed]


def parse_conllu(conllu: str, vocab: Vocab) -> Iterator[Doc]:
    for document in re.split(r"^# newdoc id = ", conllu, flags=re.MULTILINE)[1:]:
        name, _, body = document.partition("\n")
        doc = _make_doc(body, vocab)
        doc.user_data["id"] = name.strip()
        yield doc


def _make_doc(body: str, vocab: Vocab) -> Doc:
    tokens: list[tuple[str, str, str, int, str]] = []  # word, lemma, tag, head, relation
    spaces: list[bool] = []
    edu_starts = []
    for sentence in body.strip().split("\n\n"):
        if tokens and re.search(r"^# newpar\b", sentence, flags=re.MULTILINE):
            spaces[-1:] = [False, False]
            tokens.append((PARAGRAPH_BREAK, "", "_SP", len(tokens) - 1, "dep"))
        offset = len(tokens) - 1
        glued: set[int] = set()
        for line in sentence.splitlines():
            if line.startswith("#"):
                continue
            number, word, lemma, _, tag, _, head, relation, _, misc = line.split("\t")
            no_space = "SpaceAfter=No" in misc
            if "-" in number:  # "don't", whose parts follow on lines of their own
                first, last = map(int, number.split("-"))
                glued.update(range(first, last + no_space))
            elif "." not in number:
                if "Discourse=" in misc:
                    edu_starts.append(len(tokens))
                tokens.append((word, lemma, tag, offset + (int(head) or int(number)), relation))
                spaces.append(not no_space and int(number) not in glued)
    words, lemmas, tags, heads, relations = map(list, zip(*tokens, strict=True))
    spaces[-1] = False
    deps = ["ROOT" if relation == "root" else relation for relation in relations]
    doc = Doc(vocab, words, spaces, lemmas=lemmas, tags=tags, heads=heads, deps=deps)
    set_edus(doc, edu_starts)
    return doc


def set_edus(doc: Doc, starts: list[int]) -> None:
    ends = [*starts[1:], len(doc)]
    doc.spans["edus"] = [doc[start:end] for start, end in zip(starts, ends, strict=True)]
