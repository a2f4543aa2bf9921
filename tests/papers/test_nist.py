import pytest

from spacy_highlight.papers import nist
from spacy_highlight.training.records import read_split

DUC_DOCUMENT = """<DOC>
<DOCNO> APW19981016.0240 </DOCNO>
<DOCTYPE> NEWS </DOCTYPE>
<TEXT>
The harbour reopened on
Friday, said Smith &amp; Sons.
\t``We are glad,'' the mayor said.
</TEXT>
</DOC>
"""
TAC_DOCUMENT = """<DOC id="AFP_ENG_20061002.0523" type="story" >
<HEADLINE>
Bridge closed
</HEADLINE>
<TEXT>
<P>
The bridge closed
on Monday.
</P>
<P>
The café stays open.
</P>
</TEXT>
</DOC>
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="cp1252")
    return folder


def test_duc_and_tac_folders_become_a_corpus(tmp_path):
    duc = {
        "docs/d30001t/APW19981016.0240": DUC_DOCUMENT,
        "docs/d30001t/APW19981017.0151": DUC_DOCUMENT.replace("Friday", "Sunday"),
        "docs/d31001t/APW19981018.0001": DUC_DOCUMENT,  # of a task without such references
        "eval/models/2/D30001.M.100.T.A": "The harbour\nreopened.\n",
        "eval/models/2/D30001.M.100.T.B": "word " * 120,
        "eval/models/1/D30001.P.10.T.A.APW19981016.0240": "A headline.",
        "eval/peers/2/D30001.M.100.T.A": "The harbour\nreopened.\n",
        "eval/peers/2/D30001.M.100.T.65": "A system's summary.",
    }
    tac = {
        "test_docs_files/D1101A/D1101A-A/AFP_ENG_20061002.0523": TAC_DOCUMENT,
        "test_docs_files/D1101A/D1101A-B/AFP_ENG_20061009.0001": TAC_DOCUMENT,
        "ROUGE/models/D1101-A.M.100.A.E": "The bridge closed.",
        "ROUGE/models/D1101-B.M.100.A.E": "An update.",
    }
    years = [write(tmp_path / "duc04", duc), write(tmp_path / "tac11", tac)]
    nist.main(tmp_path / "corpus" / "test.jsonl", years)
    text = 'The harbour reopened on Friday, said Smith & Sons.\n\n"We are glad," the mayor said.'
    assert read_split(tmp_path / "corpus", "test") == [
        {
            "id": "D30001",
            "documents": [text, text.replace("Friday", "Sunday")],
            "references": ["The harbour reopened.", " ".join(["word"] * 100)],
        },
        {
            "id": "D1101",
            "documents": ["The bridge closed on Monday.\n\nThe café stays open."],
            "references": ["The bridge closed."],
        },
    ]


@pytest.mark.parametrize(
    "files, message",
    [
        ({"d30001t/APW1": DUC_DOCUMENT}, "1 topics with documents and 0 with references"),
        ({"d30001t/APW1": "Plain text.", "D30001.M.100.T.A": "A summary."}, "APW1 has no <TEXT>"),
    ],
)
def test_bad_folders(files, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        list(nist.read_nist(write(tmp_path, files)))
