import json
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import ray

from spacy_highlight.distributed import highlight_corpus, local_ray
from spacy_highlight.files import InputError, SettingsError

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:ray")

NOTICE = "The pool will close for repairs on Monday, and swimmers can use the lake until June."


@pytest.fixture(scope="module")
def cluster():
    with local_ray(n_cpus=1):
        yield


def ask_started_processes(question):
    import psutil  # Ray brings its own copy.

    answers = {}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # a worker may be a zombie by now, or gone
            answers[process.pid] = question(process)
    return answers


def workers():
    commands = ask_started_processes(lambda process: " ".join(process.cmdline()))
    return {pid for pid, command in commands.items() if "(_Worker)" in command}


def test_parquet_keeps_every_row_once_when_a_worker_is_killed(cluster):
    # Wide rows spread few words over many blocks, so most are still to do at the kill.
    columns = {
        "id": pa.array(range(200), pa.int16()),
        "body": [NOTICE] * 199 + [None],
        "highlights": ["x" * 8000] * 200,
    }
    table = pa.table(columns)
    pq.write_table(table, "a.parquet")
    killed, seen = set(), set()

    def kill_once(counts):
        seen.update(workers())
        if not killed:
            killed.update(seen)
            for pid in killed:
                os.kill(pid, signal.SIGKILL)

    options = {"text_field": "body", "n_workers": 1, "on_progress": kill_once}
    assert highlight_corpus(Path("a.parquet"), "out.parquet", **options) == (200, 1)
    assert killed and seen > killed
    output = pq.read_table("out.parquet")
    assert output["id"].equals(table["id"])
    assert output["input_highlights"].equals(table["highlights"])
    *good, bad = output.to_pylist()
    for row in good:
        first = row["highlights"][0]
        assert (row["error"], first["text"]) == (None, NOTICE[first["start"] : first["end"]])
    assert bad["highlights"] is None
    assert "must be a string" in bad["error"]


def test_command_gives_the_same_rows_and_error_rows(cluster, run, save, story):
    save("corpus/a.jsonl", json.dumps({"id": "x", "text": story, "tags": {"a": 1}}) + "\n{oops\n")
    save("corpus/b.jsonl", b'{"id": 3, "text": null}\n{"text": "caf\xe9"}\n{"text": ""}')
    result = run("corpus", "--max-words", "40", "--ray", "--output", "out.jsonl")
    rows = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert result.status == 1
    assert "3 of 5 records failed" in result.err
    ids = ["x", "corpus/a.jsonl:2", 3, "corpus/b.jsonl:2", "corpus/b.jsonl:3"]
    assert [row["id"] for row in rows] == ids
    assert "not valid JSON" in rows[1]["error"]
    alone, empty = run("corpus", "--max-words", "40", "--format", "json").records
    for highlight in alone["highlights"]:
        highlight["score"] = pytest.approx(highlight["score"], abs=1e-3)
    assert [row for row in rows if "error" not in row] == [alone, empty]


def test_local_ray_listens_only_on_loopback(cluster):
    hosts = {
        connection.laddr.ip
        for connections in ask_started_processes(lambda p: p.net_connections("tcp")).values()
        for connection in connections
        if connection.status == "LISTEN"
    }
    assert hosts and hosts <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert ray.get(ray.remote(lambda: os.environ["HOME"]).remote()) == str(Path.home())


@pytest.mark.parametrize(
    ("source", "output", "options", "error", "cause"),
    [
        ("a.jsonl", "a.jsonl", {}, SettingsError, "also an input"),
        ("a.jsonl", "b.parquet", {}, SettingsError, "must end in"),
        ("a.jsonl", "b.jsonl", {"ratio": 20}, SettingsError, "ratio"),
        ("a.parquet", "b.parquet", {}, InputError, "not a Parquet file"),
        ("gone.jsonl", "b.jsonl", {}, FileNotFoundError, "gone.jsonl"),
    ],
)
def test_wrong_call_fails_before_any_work(save, source, output, options, error, cause):
    save("a.jsonl", "{}"), save("a.parquet", "{}")
    with pytest.raises(error, match=cause):
        highlight_corpus(source, output, **options)
    assert sorted(os.listdir()) == ["a.jsonl", "a.parquet"]


def test_missing_extra_gives_the_install_command(run, monkeypatch):
    for name in list(sys.modules):
        if name.startswith("spacy_highlight.distributed"):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "ray", None)
    result = run("a.jsonl", "--ray")
    assert result.status == 2
    assert 'pip install ".[ray]"' in result.err
