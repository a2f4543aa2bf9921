import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import srsly
from spacy.tokens import DocBin


def result(doc):
    groups = [doc.spans[key] for key in ("segments", "highlights")]
    return [([(span.start_char, span.end_char) for span in g], dict(g.attrs)) for g in groups]


@pytest.fixture(scope="module")
def batch(article, notice):
    return [article, "", notice, " \n\t", article[200:900], notice]


@pytest.fixture(scope="module")
def expected(nlp, batch):
    results = [result(nlp(text)) for text in batch]
    assert results[0][1][0]
    assert results[1] == results[3] == [([], {}), ([], {"scores": [], "ranks": []})]
    return results


@pytest.mark.parametrize("n_process", [1, 2])
def test_result_does_not_depend_on_batch_or_process(nlp, batch, expected, n_process):
    assert [result(doc) for doc in nlp.pipe(batch, batch_size=2, n_process=n_process)] == expected


def test_threads_share_a_pipeline_that_has_not_loaded_yet(batch, expected):
    nlp = spacy.blank("en")
    nlp.add_pipe("subsentence_highlighter")
    with ThreadPoolExecutor(6) as pool:
        assert list(map(result, pool.map(nlp, batch * 4))) == expected * 4


def test_pickle_and_bytes(nlp, batch, expected):
    restored = spacy.blank("en")
    restored.add_pipe("subsentence_highlighter")
    for copy in (pickle.loads(pickle.dumps(nlp)), restored.from_bytes(nlp.to_bytes())):
        assert list(map(result, copy.pipe(batch))) == expected


def test_docbin_keeps_spans_and_scores(nlp, batch, expected):
    data = DocBin(store_user_data=True, docs=nlp.pipe(batch)).to_bytes()
    assert (
        list(map(result, DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))) == expected
    )


@pytest.fixture
def saved(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("subsentence_highlighter", config={"max_words": 35})
    nlp.to_disk(tmp_path)
    return tmp_path


def test_saved_pipeline_holds_its_settings_and_weights(saved, highlight, article, monkeypatch):
    expected = result(highlight(article, max_words=35))
    monkeypatch.setattr("spacy_highlight.models.network.WEIGHTS", saved / "nowhere")
    assert result(spacy.load(saved)(article)) == expected


@pytest.mark.parametrize("name", ["model", "reader"])
def test_cut_off_weights_are_named(saved, name):
    path = saved / "subsentence_highlighter" / name
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(ValueError, match=f"subsentence_highlighter/{name}"):
        spacy.load(saved)


def test_a_newer_format_is_refused(saved):
    srsly.write_json(saved / "subsentence_highlighter" / "cfg", {"format_version": 99})
    with pytest.raises(ValueError, match="Upgrade"):
        spacy.load(saved)


def test_leaves_other_annotations_alone(article):
    nlp = pytest.importorskip("en_core_web_sm").load()
    text = article + "\n\nIt closed in 1987.Prices rose."
    before = nlp(text).to_json()
    nlp.add_pipe("subsentence_highlighter")
    doc = nlp(text)
    assert doc.spans["highlights"]
    assert all(span[0].sent == span[-1].sent for span in doc.spans["segments"])
    assert {key: doc.to_json()[key] for key in before} == before


FRESH_PROCESS = """
import multiprocessing, sys, spacy

if __name__ == "__main__":
    nlp = spacy.blank("en")
    print(sorted(name for name in sys.modules if name.startswith("spacy_highlight")))
    nlp.add_pipe("subsentence_highlighter")
    text = "The shop will not open on Monday."
    print(nlp(text).spans["highlights"])
    multiprocessing.set_start_method("spawn")
    docs = nlp.pipe([text] * 4, n_process=2, batch_size=1)
    print(*{str(doc.spans["highlights"]) for doc in docs})
"""


def test_fresh_process_needs_no_import_and_no_network(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    (tmp_path / "script.py").write_text(FRESH_PROCESS)
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert printed.splitlines() == [
        "['spacy_highlight', 'spacy_highlight.factories']",
        *["[The shop will not open on Monday]"] * 2,
    ]
