import textwrap
import unicodedata
from pathlib import Path

import pytest
import spacy

from spacy_highlight.evaluation.faithfulness import check_governors

CORPUS = Path(__file__).parent.parent / "corpus"


def texts(doc, key="segments"):
    return [span.text for span in doc.spans[key]]


def plain(doc):
    """The highlights, without the differences that saving a text may bring."""
    quotes = str.maketrans("“”’", '""\'', "\ufeff")
    return [
        " ".join(unicodedata.normalize("NFC", text).translate(quotes).split())
        for text in texts(doc, "highlights")
    ]


def test_segments_keep_their_governors(nlp):
    result = check_governors(nlp, CORPUS / "governors-dev.txt")
    assert result.lost == []
    assert len(result.uncut) <= 0.2 * result.n_cut


def test_the_governor_check_can_fail():
    nlp = spacy.blank("en")
    config = {"segmenter": {"@misc": "spacy_highlight.edu_segmenter.v1", "threshold": 0.0}}
    nlp.add_pipe("subsentence_segmenter", config=config)
    assert check_governors(nlp, CORPUS / "governors-dev.txt").lost


def test_segmenter_sets_only_segments(nlp, article):
    alone = spacy.blank("en")
    alone.add_pipe("subsentence_segmenter")
    doc = alone(article)
    assert list(doc.spans) == ["segments"]
    assert texts(doc) == texts(nlp(article))
    assert texts(nlp(doc), "highlights") == texts(nlp(article), "highlights")


def test_given_sentence_boundaries_are_respected(nlp):
    doc = nlp.make_doc("The dam held through the night and the town was spared.")
    doc[4].is_sent_start = True
    assert not any(span.start < 4 < span.end for span in nlp(doc).spans["segments"])


def wrap(text, newline):
    paragraphs = (textwrap.wrap(p, 40, break_on_hyphens=False) for p in text.split("\n\n"))
    return (newline * 2).join(newline.join(lines) for lines in paragraphs)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: wrap(text, "\n"),
        lambda text: wrap(text, "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" the ", "\u00a0the\u00a0"),
        lambda text: text.replace(". ", ".  "),
        lambda text: text.replace('"We', "“We").replace('."', ".”").replace("'", "’"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "Town Pool Shut\n\n" + text,
        lambda text: "Town Pool Shut\n" + text,
    ],
)
@pytest.mark.parametrize("budget", [{}, {"max_words": 45}, {"ratio": 1}])
def test_how_a_text_was_saved_does_not_matter(highlight, notice, save, budget):
    text = notice + '\n\nThe manager said: "We won\'t close the café." Staff now run the café.'
    assert plain(highlight(save(text), **budget)) == plain(highlight(text, **budget)) != []


def test_decomposed_accents_give_the_same_tokens(nlp):
    text = "The café-bar of André/Zoé shut.Staff now run the café.It thrives in Bogotá."
    tokens = [unicodedata.normalize("NFC", t.text) for t in nlp(unicodedata.normalize("NFD", text))]
    assert tokens == [token.text for token in nlp(text)]


def test_list_items_stand_apart(highlight):
    text = "Before dark:\n1. Feed the hens.\n2. Bolt the barn door.\n3. Bring in the washing."
    marked = texts(highlight(text, ratio=1), "highlights")
    assert marked[-3:] == ["Feed the hens", "Bolt the barn door", "Bring in the washing"]
    doc = highlight("News\n- Search is much faster\n- The old menu is gone\n- Fees do not change")
    assert texts(doc)[-3:] == [
        "Search is much faster",
        "The old menu is gone",
        "Fees do not change",
    ]


def test_code_is_never_a_segment(nlp, notice):
    doc = nlp(
        f"{notice}\n\n```\nThe script prints a warning.\n\nIt then exits.\n```\n\nThat is all."
    )
    assert not any("script" in text or "exits" in text for text in texts(doc))
    assert "That is all" in texts(doc)


def test_glued_sentences_are_parted(nlp):
    doc = nlp("The mill closed in 1987.Prices have tripled since.Rents stay low.")
    assert texts(doc) == ["The mill closed in 1987", "Prices have tripled since", "Rents stay low"]


def test_parting_tokens_keeps_what_the_doc_held(nlp):
    text = "It didn't open in 1987.Prices rose."
    doc = nlp.make_doc(text)
    doc.user_data["id"], doc.cats["news"], earlier = 7, 1.0, doc[1]
    assert nlp(doc) is doc
    assert (doc.text, doc.user_data, doc.cats) == (text, {"id": 7}, {"news": 1.0})
    assert [token.norm_ for token in doc][2:8] == ["not", "open", "in", "1987", ".", "prices"]
    assert not doc.has_annotation("SENT_START")
    assert earlier.text == "did"
    assert [context for _, context in nlp.pipe([(text, "a")], as_tuples=True)] == ["a"]


def test_abbreviations_end_no_segment(nlp):
    doc = nlp("Some pets (e.g. cats) sleep approx. 15 hours, the U.S. Dept. of Health said.")
    assert texts(doc)
    for text in texts(doc):
        assert not text.rstrip(".").endswith(("e.g", "approx", "U.S", "Dept"))
        assert text.count("(") == text.count(")")


def test_a_question_keeps_its_mark(nlp):
    assert texts(nlp("The pills are safe?")) == ["The pills are safe?"]


@pytest.mark.parametrize("copies", [1, 40])
def test_text_without_punctuation_is_cut_into_clauses(nlp, copies):
    talk = (
        "so the van broke down this morning we phoned the garage he says the clutch is gone "
        "a new one arrives on monday we will borrow a car "
    )
    doc = nlp(talk * copies)
    assert sum(len(text.split()) < 15 for text in texts(doc)) >= 3 * copies
    assert 0 < sum(map(len, doc.spans["highlights"])) < len(doc) / 2


def test_long_sentences_are_split_and_kept(highlight):
    doc = highlight("Rents fell. We saw " + " and ".join(f"bird{i}" for i in range(400)), ratio=1)
    covered = {token.i for span in doc.spans["segments"] for token in span}
    assert covered == {token.i for token in doc if not token.is_punct}


def test_a_run_of_junk_is_not_highlighted(highlight, notice):
    marked = texts(
        highlight(f"The file held {'x9' * 2500} at its end. {notice}", ratio=1), "highlights"
    )
    assert marked
    assert not any("x9x9" in text for text in marked)


@pytest.mark.parametrize(
    "furniture",
    [
        "Click here to accept all cookies.",
        "Figure 2: The pool was drained by council workers on Friday.",
        "Photo: Workers drain the pool after the town closed it.",
        "Our city desk contributed to this report.",
        "Sign up for our newsletter and get the best stories every day.",
        "References\n\nWater Board. 2019. Bacteria thrive in warm public pools. Health Letters.",
        "These claims are false:\n- The water has poisoned forty children.",
        "It is false that\n\nthe water has poisoned forty children.",
    ],
)
def test_furniture_is_not_highlighted(highlight, notice, furniture):
    doc = highlight(f"{notice}\n\n{furniture}", ratio=1)
    last_line = len(doc.text) - len(furniture.splitlines()[-1])
    assert texts(doc, "highlights")
    assert all(span.end_char < last_line for span in doc.spans["highlights"])


def test_running_footers_are_not_highlighted(highlight, notice):
    footer = ".\n\nThis paper is confidential and belongs to the council.\n\n"
    marked = texts(highlight(notice.replace(". ", footer), ratio=1), "highlights")
    assert len(marked) >= 3
    assert not any("confidential" in text for text in marked)
