import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.train import train
from spacy.training.initialize import init_nlp

from spacy_highlight.papers import results, train_pyramid

ROOT = Path(__file__).parents[2]
CONFIGS = ROOT / "configs" / "papers"
SYSTEMS = sorted(path.stem for path in CONFIGS.glob("*.cfg"))
PIPE = "subsentence_highlighter"
MODEL, SEGMENTER = f"components.{PIPE}.model", f"components.{PIPE}.segmenter"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_bert):
    """Two corpora and the pyramid classifier."""
    folder = tmp_path_factory.mktemp("papers")
    for name in "news", "clusters":
        (folder / name).mkdir()
    for split in "train", "dev", "test":
        records = list(srsly.read_jsonl(ROOT / "corpus" / f"{split}.jsonl"))[:3]
        srsly.write_jsonl(folder / "news" / f"{split}.jsonl", records)
        texts = [record["documents"][0] for record in records]
        # The last document is too short for most segmenters.
        clusters = [
            {**records[i], "documents": [texts[i], texts[i - 1], "More soon."]} for i in range(2)
        ]
        srsly.write_jsonl(folder / "clusters" / f"{split}.jsonl", clusters)
    train_pyramid.main(folder / "news", folder / "pyramid", name=tiny_bert, n_layers=1, n_epochs=1)
    return folder


@pytest.fixture(scope="module")
def toy_overrides(folder, tiny_bert, tiny_xlnet, tiny_vectors):
    def overrides(system):
        vectors = {f"{MODEL}.vectors": tiny_vectors, f"{MODEL}.vector_width": 20}
        by_model = {
            "bilstm": {**vectors, f"{MODEL}.hidden_width": 16},
            "transformer": {**vectors, f"{MODEL}.hidden_width": 16, f"{MODEL}.position_width": 10},
            "bert": {f"{MODEL}.name": tiny_bert, "training.optimizer.learn_rate.warmup_steps": 1},
            "dpp": {"paths.pyramid": str(folder / "pyramid")},
        }
        by_segmenter = {
            "dpp-xlnet": {f"{SEGMENTER}.name": tiny_xlnet, f"{SEGMENTER}.search_rounds": 1},
            "dpp-masked-lm": {f"{SEGMENTER}.name": tiny_bert},
        }
        return {
            "paths.corpus": str(folder / ("clusters" if system.startswith("dpp") else "news")),
            "paths.cache": str(folder / "labelled"),
            "training.max_steps": 2,
            "training.eval_frequency": 2,
            **by_model[system.split("-")[0]],
            **by_segmenter.get(system, {}),
        }

    return overrides


@pytest.fixture(scope="module")
def trained(folder, toy_overrides):
    def path(system):
        if not (folder / system).exists():
            train(CONFIGS / f"{system}.cfg", folder / system, overrides=toy_overrides(system))
        return folder / system / "model-best"

    return path


def initialized(system, overrides):
    return init_nlp(spacy.util.load_config(CONFIGS / f"{system}.cfg", overrides=overrides))


def marked(doc):
    group = doc.spans["highlights"]
    return [span.text for span in group], group.attrs["scores"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_system_trains_and_highlights(system, trained, article):
    if system == "dpp-tree":
        pytest.importorskip("en_core_web_sm")
    nlp = spacy.load(trained(system))
    spans = nlp(article).spans["highlights"]
    assert 0 < sum(len(span.text.split()) for span in spans) <= nlp.get_pipe(PIPE).budget.max_words
    assert len(spacy.util.filter_spans(spans)) == len(spans)
    assert nlp.meta["performance"]["rouge1_f"] > 0
    assert not nlp("").spans["highlights"]


@pytest.mark.parametrize(
    "system", ["bilstm-discourse", "transformer-discourse", "bert-discourse", "dpp-sentence"]
)
def test_model_learns_its_oracle_and_reloads_without_its_sources(
    system, toy_overrides, folder, tmp_path
):
    overrides = toy_overrides(system)
    (source,) = overrides.keys() & {f"{MODEL}.vectors", f"{MODEL}.name", "paths.pyramid"}
    overrides[source] = str(shutil.copytree(overrides[source], tmp_path / "source"))
    nlp = initialized(system, overrides)
    corpus = spacy.registry.readers.get("spacy_highlight.Corpus.v1")(folder / "news", "train")
    example = next(corpus(nlp))
    optimizer = spacy.registry.optimizers.get("Adam.v1")(0.1 if system == "dpp-sentence" else 0.005)
    losses = [nlp.update([example], sgd=optimizer)[PIPE] for _ in range(40)]
    assert losses[-1] < losses[0] / 2
    doc = nlp.get_pipe(PIPE).highlight(nlp.make_doc(example.text), max_highlights=1)
    assert doc.spans["highlights"][0].text in [
        span.text for span in example.reference.spans["highlights"]
    ]

    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "source")
    assert marked(spacy.load(tmp_path / "saved")(example.text)) == marked(nlp(example.text))


def test_bert_chooses_nothing_past_its_last_position(trained, article):
    nlp = spacy.load(trained("bert-sentence"))
    doc = nlp.get_pipe(PIPE).highlight(nlp.make_doc(article), ratio=1)
    assert doc.spans["highlights"][-1].start < 160 < doc.spans["segments"][-1].start


def test_dpp_avoids_the_repeat_that_top_k_marks(trained, notice):
    def texts(selection):
        nlp = spacy.load(
            trained("bilstm-sentence"), config={f"components.{PIPE}.selection": selection}
        )
        docs = nlp.get_pipe(PIPE).highlight(
            list(nlp.pipe([notice, notice.replace("three", "four")])), max_highlights=2
        )
        return {span.text[:20] for doc in docs for span in doc.spans["highlights"]}

    assert (len(texts("topk")), len(texts("dpp"))) == (1, 2)


@pytest.mark.parametrize(
    "system, setting, value, message",
    [
        (
            "bilstm-sentence",
            f"{MODEL}.vectors",
            "no_such_vectors",
            "spacy download no_such_vectors",
        ),
        ("bilstm-sentence", f"{MODEL}.vectors", "blank:en", "no word vectors.*en_core_web_md"),
        ("bilstm-sentence", f"{MODEL}.vector_width", 50, "vector_width must be 20"),
        ("transformer-sentence", f"{MODEL}.n_heads", 7, "n_heads must divide"),
        ("bert-sentence", f"{MODEL}.name", "./no/such/folder", "Install it with `hf download"),
        ("bert-sentence", f"{MODEL}.n_layers", 3, "n_layers must be from 1 to 2"),
        ("dpp-sentence", "paths.pyramid", None, "spacy project run pyramid"),
        ("dpp-sentence", "corpora.train.oracle", "best", 'must be "greedy" or "two_step"'),
    ],
)
def test_bad_settings(system, setting, value, message, toy_overrides):
    with pytest.raises((OSError, ValueError), match=message):
        initialized(system, {**toy_overrides(system), setting: value})


def test_each_system_has_a_project_command():
    commands = {c["name"]: c for c in srsly.read_yaml(ROOT / "project.yml")["commands"]}
    assert len(SYSTEMS) == 10
    for system in SYSTEMS:
        assert f"configs/papers/{system}.cfg" in shlex.split(commands[system]["script"][0])


def test_results_page_and_its_cache(folder, trained, tmp_path, capsys):
    for module in "en_core_web_sm", "pytextrank", "sumy":
        pytest.importorskip(module)
    for name in "labelled", "pyramid":
        shutil.copytree(folder / name, tmp_path / name)
    for system in "bilstm-sentence", "bilstm-discourse", "dpp-masked-lm":
        shutil.copytree(trained(system), tmp_path / system / "model-best")

    def write(**settings):
        capsys.readouterr()
        results.main(folder / "news", folder / "clusters", tmp_path, tmp_path / "r.md", **settings)
        ran = set(re.findall(r"Running (\S+)", capsys.readouterr().out))
        return (tmp_path / "r.md").read_text(encoding="utf-8"), ran

    page, _ = write()
    for label in "lead", "LexRank", "pytextrank", "Bi-LSTM, discourse", "DPP, masked-LM segments":
        assert re.search(rf"\| {label} \| [\d.]+ \([\d.]+ to [\d.]+\)", page)
    assert re.search(r"\| DPP, XLNet segments \|.*39.26.*not run", page)
    assert re.search(r"\| oracle \| 60 words \| [+-]", page)
    assert write(redo=["shipped"]) == (page, {"shipped"})

    meta = tmp_path / "bilstm-sentence" / "model-best" / "meta.json"
    meta.write_text(json.dumps(srsly.read_json(meta)))
    assert write() == (page, {"bilstm-sentence"})
