import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from thinc.compat import has_gpu

from spacy_highlight import __version__
from spacy_highlight.files import MAX_CHARACTERS, read
from spacy_highlight.files.language import check_english
from spacy_highlight.pages.output import open_output
from spacy_highlight.pages.terminal import to_text

NOTICE = "The pool will close for repairs on Monday, and swimmers can use the lake until June."


def marked(record):
    for highlight in record["highlights"]:
        assert record["text"][highlight["start"] : highlight["end"]] == highlight["text"]
    return [highlight["text"] for highlight in record["highlights"]]


def test_json_has_the_pipelines_own_result(run, save, story):
    nlp = spacy.blank("en")
    highlighter = nlp.add_pipe("subsentence_highlighter")
    doc = highlighter.highlight(nlp(story), max_words=50, query="Who pays?")
    spans = doc.spans["highlights"]
    result = run(save("a.txt", story), "--max-words=50", "--query=Who pays?", "--format=json")
    [record] = result.records
    assert (result.status, result.err) == (0, "")
    assert (record["id"], record["text"]) == ("a.txt", story)
    assert marked(record) == [span.text for span in spans] != []
    assert [h["rank"] for h in record["highlights"]] == spans.attrs["ranks"]
    assert [h["score"] for h in record["highlights"]] == pytest.approx(spans.attrs["scores"])


def test_ways_of_saving_give_the_same_highlights(run, save, story):
    save("notes/a.txt", story)
    save("notes/b.txt", "\ufeff" + story.replace("\n", "\r\n"))
    save("notes/deep/c.md", "# " + story)
    save("notes/deep/d.html", "".join(f"<p>{line}</p>" for line in story.split("\n\n")))
    for skipped in "notes/.a.txt", "notes/.git/a.txt", "notes/~$a.docx", "notes/a.png":
        save(skipped, b"\0")
    result = run("notes", "-", "--format", "json", stdin=story)
    assert result.status == 0
    assert [Path(r["id"]).name for r in result.records] == ["a.txt", "b.txt", "c.md", "d.html", "-"]
    assert result.records[1]["text"] == story.replace("\n", "\r\n")
    assert len({tuple(marked(record)) for record in result.records}) == 1


def test_markdown_output_is_the_source_with_marks_outside_code(run, save):
    source = f"# Pool\r\n\r\n{NOTICE}\r\n\r\n    The gym will open on Friday at nine.\r\n"
    run(save("a.md", source), "--ratio", "1", "--output", "out.md")
    output = Path("out.md").read_bytes().decode()
    assert "<mark>" in output
    assert "<mark>" not in output.split("\r\n\r\n")[-1]
    assert output.replace("<mark>", "").replace("</mark>", "") == source


def test_together_shares_one_budget(run, save, story):
    files = save("a.txt", story), save("b.txt", story)
    records = run(*files, "--together", "--max-highlights", "3", "--format", "json").records
    assert sorted(h["rank"] for record in records for h in record["highlights"]) == [0, 1, 2]
    assert len({text for record in records for text in marked(record)}) == 3


def test_jsonl_keeps_fields_and_reports_bad_lines(run, save):
    lines = [
        json.dumps({"id": 7, "body": NOTICE, "tags": ["a"], "highlights": "gold"}).encode(),
        b"{oops",
        b"",
        b'{"text": "wrong field"}',
        b'{"body": null}',
        b'["a list"]',
        b'{"body": "caf\xe9"}',
        b'{"body": "half \\ud83d"}',
        '{"body": "One line\u2028only."}'.encode(),
    ]
    result = run(save("a.jsonl", b"\r\n".join(lines)), "--text-field", "body", "--format", "json")
    first, last = result.records
    assert result.status == 1
    assert marked(first)
    assert (first["id"], first["tags"], first["input_highlights"]) == (7, ["a"], "gold")
    assert (last["id"], last["text"]) == ("a.jsonl:9", "One line\u2028only.")
    causes = {2: "JSON", 4: "--text-field", 5: "string", 6: "object", 7: "--encoding", 8: "half"}
    for message, (number, cause) in zip(result.err.splitlines(), causes.items(), strict=True):
        assert f"a.jsonl:{number}: " in message
        assert cause in message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("latin.txt", "The café shut.".encode("cp1252"), "--encoding"),
        ("wide.txt", "The cafe shut.".encode("utf-16"), "--encoding"),
        ("image.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("long.txt", b"a" * (MAX_CHARACTERS + 1), "10,000,000 characters"),
        ("de.txt", "Der Rat hat die Brücke am Montag wegen zweier Risse gesperrt.", "not English"),
        ("zh.txt", "图书馆将于下个月延长开放时间，借书仍然免费。", "not English"),
        ("fake.pdf", "plain text", "not a PDF"),
        ("fake.docx", "plain text", "not a Word document"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_bad_file_is_named_and_an_earlier_output_kept(run, save, name, content, cause):
    result = run(save(name, content), "--output", save("out.html", "earlier"))
    assert result.status == 1
    assert f"{name}: " in result.err
    assert cause in result.err
    assert Path("out.html").read_text() == "earlier"


def test_the_rest_is_done_after_a_failure(run, save):
    os.mkdir("empty")
    result = run("missing.txt", "empty", save("a.txt", NOTICE), save("b.txt", ""), "--format=json")
    assert result.status == 1
    assert [record["id"] for record in result.records] == ["a.txt", "b.txt"]
    assert "missing.txt: No such file" in result.err
    assert "empty: the folder has no" in result.err


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_named_encoding_is_used(save, encoding):
    [document] = read(save("a.txt", "The café’s shut.".encode(encoding)), encoding=encoding)
    assert document.text == "The café’s shut."


@pytest.mark.parametrize(
    "text",
    [
        "Agenda",
        "🎉" * 50,
        "word " * 100,
        "Prices fell. Rents doubled. Buses ran late. Shops closed early. Nobody complained.",
        "Pasta, pesto, salami, pizza, mozzarella, basil, tomato, olive oil",
        "CHANGES\n- EXPORT TWICE AS FAST\n- OLD LOGIN GONE\n- PRICES STAY UNCHANGED",
    ],
)
def test_terse_english_is_accepted(text):
    assert check_english(text) is None


def test_language_check_can_be_skipped(run, save):
    name = save("de.txt", "Der Rat hat die Brücke am Montag wegen zweier Risse gesperrt.")
    assert run(name, "--any-language").status == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--ratio", "20"], "ratio"),
        (["--encoding", "hex"], "unknown text encoding"),
        (["--format", "pdf"], "one PDF file"),
        (["--format", "json", "--only"], "--only"),
        (["--model", "nowhere"], "cannot load the pipeline nowhere"),
        (["--model", "blank:en"], "no subsentence_highlighter"),
        (["--output", "nowhere/out.txt"], "does not exist"),
        (["--ray", "--together"], "--together"),
        pytest.param(["--gpu-id", "0"], "GPU 0", marks=pytest.mark.skipif(has_gpu, reason="GPU")),
    ],
)
def test_wrong_option_names_its_cause(run, save, options, cause):
    result = run(save("a.txt", NOTICE), *options)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_saved_model_brings_its_budget_unless_another_is_given(run, save, story):
    nlp = spacy.blank("en")
    nlp.add_pipe("subsentence_highlighter", name="mine", config={"max_highlights": 1})
    nlp.to_disk("model")
    command = save("a.txt", story), "--model", "model", "--only"
    assert len(run(*command).out.splitlines()) == 1
    assert len(run(*command, "--max-highlights", "3").out.splitlines()) == 3


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_output_never_replaces_an_input(run, save, link):
    link(os.path.abspath(save("notes/a.txt", NOTICE)), "alias.txt")
    result = run("notes", "--output", "alias.txt")
    assert result.status == 2
    assert "also an input" in result.err
    assert Path("notes/a.txt").read_text() == NOTICE


def test_interrupted_output_leaves_the_folder_as_it_was(save):
    with pytest.raises(KeyboardInterrupt), open_output(save("a", "earlier"), inputs=[]) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert os.listdir() == ["a"]
    assert Path("a").read_text() == "earlier"


def test_replaced_output_stays_private(save):
    os.chmod(save("a", "earlier"), 0o600)
    with open_output("a", inputs=[]) as stream:
        stream.write(b"new")
    assert (Path("a").read_text(), os.stat("a").st_mode & 0o777) == ("new", 0o600)


def test_text_past_spacys_own_limit_is_read_and_announced(run, save):
    source = "```\n" + "x = 1\n" * 170_000 + f"```\n\n{NOTICE}"
    result = run(save("long.md", source), "--only")
    assert result.status == 0
    assert result.out.strip() and result.out.splitlines()[0] in NOTICE
    assert "highlighting long.md" in result.err


@pytest.mark.parametrize(
    ("is_terminal", "variable", "has_colour"),
    [(True, None, True), (False, None, False), (True, "NO_COLOR", False)],
)
def test_colour_is_for_terminals(run, save, monkeypatch, is_terminal, variable, has_colour):
    monkeypatch.setattr(sys.stdout.buffer, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    if variable:
        monkeypatch.setenv(variable, "1")
    output = run(save("a.txt", NOTICE)).out
    assert ("\x1b[" in output, "[[" in output) == (has_colour, not has_colour)


def test_control_characters_are_spelled_out(run, load):
    document = load("a\x1b.txt", "a\x1b[2J b\x9b\rc\u202e\r\n\td", "b\x9b")
    assert to_text(document, titled=True) == (
        "==> a\\x1b.txt <==\na\\x1b[2J [[b\\x9b]]\\rc\\u202e\r\n\td\n\n"
    )
    assert to_text(document, only=True) == "b\\x9b\n"
    assert "\x1b" not in run("gone\x1b[2J.txt").err


@pytest.mark.parametrize(("option", "shown"), [("--help", "examples:"), ("--version", __version__)])
def test_help_and_version_load_no_library(option, shown):
    command = [sys.executable, "-X", "importtime", "-m", "spacy_highlight", option]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert shown in result.stdout
    assert "argparse" in imported
    assert not imported & {"spacy", "numpy", "torch", "markdown_it", "lxml", "ray"}
