"""Runs the examples in README.md and docs/, page by page, in a folder with the sample corpus.

- The `python` blocks of a page share one namespace.
- In `sh` blocks, lines that start with `spacy-highlight` run and must succeed. They may end in
  `< FILE` or `> FILE`; other shell syntax is an error.
- An `output` block must be what the block before it printed. `...` stands for any text.
- A block right after the comment `<!-- not run: REASON -->` is only compiled, if it is Python.
"""

import doctest
import re
import shlex
import shutil
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from unittest import mock

import pytest

from spacy_highlight.cli import main

ROOT = Path(__file__).parent.parent
COMMAND = "spacy-highlight "
BLOCK = re.compile(
    r"(?P<not_run>^<!-- not run: [^\n]+ -->\s*)?^```(?P<language>\w*)\n(?P<code>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)


def blocks(page):
    return list(BLOCK.finditer(page.read_text(encoding="utf-8")))


def commands(block):
    lines = block["code"].replace("\\\n", " ").splitlines() if block["language"] == "sh" else []
    return [line for line in lines if line.startswith(COMMAND)]


def run_command(line):
    words = shlex.split(line, comments=True)[1:]
    with ExitStack() as stack:
        while len(words) > 2 and words[-2] in ("<", ">"):
            *words, operator, name = words
            file = stack.enter_context(open(name, "r" if operator == "<" else "w"))
            is_input = operator == "<"
            stack.enter_context(
                mock.patch("sys.stdin", file) if is_input else redirect_stdout(file)
            )
        try:
            return main(words)
        except SystemExit as exit:
            return exit.code


PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if any(block["language"] == "python" or commands(block) for block in blocks(page))
]


@pytest.mark.filterwarnings("ignore::DeprecationWarning:ray")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    for folder in "corpus", "configs":
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    for name in "FORCE_COLOR", "RAY_ADDRESS":
        monkeypatch.delenv(name, raising=False)
    namespace = {"__name__": "example"}
    printed = ""
    for block in blocks(page):
        if block["language"] == "output":
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(block["code"], printed, flags), printed
        elif block["language"] == "python":
            # Leading blank lines make a traceback give the line in the page.
            padding = "\n" * block.string.count("\n", 0, block.start("code"))
            code = compile(padding + block["code"], page, "exec")
            if not block["not_run"]:
                exec(code, namespace)
        elif not block["not_run"]:
            for line in commands(block):
                assert run_command(line) == 0, line
        printed = capsys.readouterr().out
