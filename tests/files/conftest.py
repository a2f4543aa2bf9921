import io
import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from spacy_highlight.cli import main
from spacy_highlight.files import Highlight, read


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "NO_COLOR", "FORCE_COLOR", "RAY_ADDRESS":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def story():
    return (Path(__file__).parents[2] / "corpus" / "article.txt").read_text(encoding="utf-8")


@pytest.fixture
def save():
    """Write a file, byte for byte, and return its name."""

    def save(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return save


@pytest.fixture
def run(capsys, monkeypatch):
    """Run the command in this process."""

    def run(*argv, stdin=None):
        if stdin is not None:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(argv)
        except SystemExit as exit:
            status = exit.code
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def load(save):
    """Read one file, and highlight the given phrases of its text, best first."""

    def load(name, content, *phrases):
        [document] = read(save(name, content))
        starts = [document.text.index(phrase) for phrase in phrases]
        document.highlights = sorted(
            Highlight(start, start + len(phrase), 0.5, rank)
            for rank, (start, phrase) in enumerate(zip(starts, phrases, strict=True))
        )
        return document

    return load


@pytest.fixture
def blocks_of():
    return lambda document: [(b.kind, document.text[b.start : b.end]) for b in document.blocks]
