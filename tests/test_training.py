import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import torch
from spacy.cli.package import package
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_highlight.training import assets
from spacy_highlight.training.clauses import stands_alone
from spacy_highlight.training.records import read_records, read_split
from spacy_highlight.training.treebank import read_treebank

ROOT = Path(__file__).parent.parent


def test_project_workflow_on_a_users_corpus(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copytree(ROOT / "corpus", tmp_path / "my corpus")
    command = ["project", "run", "all", ".", "--vars.corpus", "my corpus", "--vars.steps", "4"]
    subprocess.run([sys.executable, "-m", "spacy", *command], cwd=tmp_path, check=True)
    output = tmp_path / "training" / "custom"
    assert 0.3 < json.loads((output / "metrics.json").read_text())["rouge1_f"] < 1
    assert "<mark" in (output / "highlights.html").read_text(encoding="utf-8")
    package(output / "model" / "model-best", tmp_path, create_sdist=False)
    meta = json.loads(next(tmp_path.glob("en_pipeline*/meta.json")).read_text())
    assert any(
        name.startswith(("spacy-highlight", "spacy_highlight")) for name in meta["requirements"]
    )


def fit(nlp, examples, steps):
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.003)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)


def test_highlighter_learns_given_highlights(notice, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("subsentence_highlighter", config={"max_highlights": 1})
    reference = nlp.make_doc(notice)
    wanted = "Club members, who had paid for the season, want a refund"
    reference.spans["highlights"] = [reference.char_span(notice.index(wanted), len(notice) - 1)]
    assert nlp(notice).spans["highlights"][0].text != wanted
    fit(nlp, [Example(nlp.make_doc(notice), reference)], 40)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(notice).spans["highlights"][0].text == wanted


def segmented_example(nlp):
    reference = nlp.make_doc("Owls hunt at night while larks sing at dawn. Cats sleep all day.")
    reference.spans["sentences"] = [reference[:10], reference[10:]]
    reference.spans["edus"] = [reference[:4], reference[4:10], reference[10:]]
    reference.spans["segments"] = [reference[:9], reference[5:9], reference[10:14]]
    return Example(nlp.make_doc(reference.text), reference)


@pytest.fixture
def tiny_bert(tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = "[PAD] [UNK] [CLS] [SEP] [MASK] owls hunt at night while larks sing dawn . cats".split()
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(
        tmp_path / "bert"
    )
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)).save_pretrained(
        tmp_path / "bert"
    )
    return {
        "@architectures": "spacy_highlight.Reader.v1",
        "tok2vec_width": 16,
        "tok2vec": {
            "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
            "name": str(tmp_path / "bert"),
            "get_spans": {
                "@span_getters": "spacy-transformers.strided_spans.v1",
                "window": 64,
                "stride": 48,
            },
            "tokenizer_config": {},
            "pooling": {"@layers": "reduce_mean.v1"},
        },
    }


def test_segmenter_learns_with_any_hugging_face_encoder(tiny_bert, tmp_path):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("subsentence_segmenter", config={"model": tiny_bert})
    example = segmented_example(nlp)
    with pytest.raises(ValueError, match="no weights"):
        nlp(example.text)
    fit(nlp, [example], 0)
    (bert,) = (layer.transformer for layer in pipe.model.walk() if layer.name == "transformer")
    before = bert.embeddings.word_embeddings.weight.detach().clone()
    fit(nlp, [example], 60)
    assert not torch.equal(before, bert.embeddings.word_embeddings.weight)
    nlp.to_disk(tmp_path / "trained")
    scores = spacy.load(tmp_path / "trained").evaluate([example])
    assert scores["edu_starts_f"] == scores["segments_f"] == 1


@pytest.mark.parametrize(
    ("verb", "lemma", "expected"), [("said", "say", True), ("denied", "deny", False)]
)
def test_trees_free_a_clause_only_from_a_plain_report(verb, lemma, expected):
    words = ["Police", verb, "that", "the", "dam", "failed"]
    doc = Doc(
        spacy.blank("en").vocab,
        words,
        lemmas=["police", lemma, "that", "the", "dam", "fail"],
        tags=["NNS", "VBD", "IN", "DT", "NN", "VBD"],
        heads=[1, 1, 5, 4, 5, 1],
        deps=["nsubj", "ROOT", "mark", "det", "nsubj", "ccomp"],
    )
    assert stands_alone(doc[3:]) == expected
    assert not stands_alone(doc[2:])
    assert not stands_alone(doc[:2])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{oops", "line 3 is not JSON"),
        ('{"documents": "text", "references": ["a"]}', 'line 3: "documents" must be a list'),
        ('{"documents": ["text"]}', 'line 3: "references" must be a list'),
    ],
)
def test_a_bad_record_is_named(tmp_path, line, message):
    path = tmp_path / "train.jsonl"
    path.write_bytes(f'\ufeff{{"documents": ["a"], "references": ["b"]}}\r\n\r\n{line}'.encode())
    with pytest.raises(ValueError, match=message):
        list(read_records(path))


CONLLU = """# newdoc id = {name}
# meta::summary1 = (human1) It is dry.
# meta::summary2 = (gpt4o) No rain.
# newpar
1\tRain\train\tNOUN\tNN\t_\t4\tnsubj\t_\tDiscourse=ROOT:1:0
2-3\tdidn't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdid\tdo\tAUX\tVBD\t_\t4\taux\t_\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_
4\tfall\tfall\tVERB\tVB\t_\t0\troot\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_

# newpar
1\tGood\tgood\tADJ\tJJ\t_\t0\troot\t_\tDiscourse=comment:2->1:0

"""


def test_downloaded_corpora_are_converted(tmp_path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    source, data = tmp_path / "assets", tmp_path / "data"
    for folder in ("cnndm", "scisumm/P1", "gum/dep"):
        (source / folder).mkdir(parents=True)
    for split in assets.SPLITS:
        table = pyarrow.table({"id": ["a"], "article": ["Text."], "highlights": ["Gist"]})
        parquet.write_table(table, source / "cnndm" / f"{split}.parquet")
    (source / "scisumm/P1/P1.xml").write_text(
        "<PAPER><ABSTRACT><S>Gist.</S></ABSTRACT>"
        '<SECTION title="Aim"><S>A.</S><S>B.</S></SECTION></PAPER>'
    )
    (source / "gum/splits.md").write_text(
        "## dev\n* GUM_bio_a\n## test\n* GUM_bio_a\n"
        "## train\n* GUM_bio_a\n* GUM_whow_b\n* GUM_reddit_c"
    )
    for name in ("GUM_bio_a", "GUM_whow_b"):
        (source / "gum/dep" / f"{name}.conllu").write_text(CONLLU.format(name=name))
    assets.main(source, data)

    assert read_split(data / "cnndm", "dev")[0]["references"] == ["Gist"]
    (paper,) = (r for split in assets.SPLITS for r in read_split(data / "scisumm", split))
    assert paper["documents"] == ["Aim\n\nA. B."]
    assert read_split(data / "gum", "dev")[0]["references"] == ["It is dry."]
    (doc,) = read_treebank(data / "gum", "train", spacy.blank("en").vocab)
    assert [edu.text.strip() for edu in doc.spans["edus"]] == ["Rain didn't fall.", "Good"]
