import random
from itertools import pairwise
from unittest import mock

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy import displacy


def texts(doc, key="highlights"):
    return [span.text for span in doc.spans[key]]


def n_words(*docs):
    return sum(len(text.split()) for doc in docs for text in texts(doc))


def check_invariants(doc):
    segments, highlights = doc.spans["segments"], doc.spans["highlights"]
    offsets = [(span.start, span.end) for span in segments]
    assert offsets == sorted(set(offsets))
    assert {(span.start, span.end) for span in highlights} <= set(offsets)
    assert all(first.end <= second.start for first, second in pairwise(highlights))
    assert sorted(highlights.attrs["ranks"]) == list(range(len(highlights)))
    assert len(highlights.attrs["scores"]) == len(highlights)
    assert all(0 <= score <= 1 for score in highlights.attrs["scores"])
    for span in segments:
        assert span.text == span.text.strip()
        assert any(map(str.isalnum, span.text))
        assert span.text[-1] not in ",;" or len(span[-1]) > 1
        assert "\n\n" not in span.text


PARTS = [
    *"the town did not close a bridge , and it rained . Prices rose if ? ( ) \" ' — : 1.".split(),
    *[
        "\n",
        "\n\n",
        "\r\n",
        "\t",
        "\u00a0",
        "\u200b",
        "👩‍🍳",
        "e\u0301",
        "2024.Traffic",
        "```",
        "- ",
    ],
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(PARTS), max_size=80).map(" ".join) | st.text(max_size=60),
    st.none() | st.integers(1, 40),
    st.none() | st.integers(1, 4),
    st.none() | st.floats(0.05, 1),
    st.sampled_from([None, "Which bridge?", "?"]),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_text_gives_a_valid_result(highlight, text, max_words, max_highlights, ratio, query):
    doc = highlight(
        text, max_words=max_words, max_highlights=max_highlights, ratio=ratio, query=query
    )
    assert doc.text == text
    check_invariants(doc)
    assert n_words(doc) <= (max_words or 1000)
    assert n_words(doc) <= (ratio or 1) * len(text.split()) + 1e-6
    assert len(doc.spans["highlights"]) <= (max_highlights or 1000)


def test_default_budget_is_a_fifth(nlp, article):
    doc = nlp(article)
    check_invariants(doc)
    assert 0.1 < n_words(doc) / len(article.split()) <= 0.2


def test_short_text_gets_one_highlight(nlp):
    assert texts(nlp("The shop will not open on Monday.")) == ["The shop will not open on Monday"]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_exact_count_while_segments_last(highlight, notice, count):
    assert len(texts(highlight(notice, max_highlights=count))) == count


def test_budget_of_the_call_replaces_the_configured_one(article):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("subsentence_highlighter", config={"max_highlights": 1})
    doc = nlp(article)
    assert len(texts(doc)) == 1
    assert pipe.highlight(doc, max_words=80) is doc
    assert len(texts(doc)) > 1
    assert len(texts(pipe.highlight(doc))) == 1


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("max_words", 0),
        ("max_words", "ten"),
        ("max_words", True),
        ("max_highlights", 1.5),
        ("ratio", 20),
        ("ratio", 0),
        ("selection", "best"),
        ("max_wrods", 5),
        ("segmenter", "edu"),
    ],
)
def test_wrong_setting_fails_at_add_pipe(setting, value):
    with pytest.raises(ValueError, match=setting):
        spacy.blank("en").add_pipe("subsentence_highlighter", config={setting: value})


def test_other_languages_are_refused():
    with pytest.raises(ValueError, match="English"):
        spacy.blank("de").add_pipe("subsentence_highlighter")


def test_highlight_names_a_wrong_argument(nlp):
    pipe = nlp.get_pipe("subsentence_highlighter")
    with pytest.raises(TypeError, match="make_doc"):
        pipe.highlight("Some text.")
    with pytest.raises(ValueError, match="query"):
        pipe.highlight(nlp("Some text."), query=" ")
    assert pipe.highlight([]) == []


def test_a_pasted_sentence_is_marked_once(highlight, notice):
    first = notice.partition(". ")[0] + ". "
    marked = texts(highlight(first * 3 + notice, max_highlights=3))
    assert len(marked) == 3
    assert sum("swimming pool" in text for text in marked) == 1


def test_a_copy_of_a_document_repeats_nothing(highlight, article):
    alone = texts(highlight(article, max_words=100))
    docs = highlight([article, article], max_words=100)
    assert sorted(texts(docs[0]) + texts(docs[1])) == sorted(alone)


def test_several_documents_favour_what_they_agree_on(highlight):
    openings = [
        "The zoo has welcomed a baby giraffe.",
        "A chess club won its first trophy.",
        "The mayor planted an oak in the park.",
    ]
    shared = [
        "A strike will stop all trains on Monday.",
        "Unions said a strike will stop trains on Monday.",
        "On Monday a strike will stop the trains.",
    ]
    docs = highlight([f"{a} {b}" for a, b in zip(openings, shared, strict=True)], max_highlights=2)
    ranked = sorted(
        pair
        for doc in docs
        for pair in zip(doc.spans["highlights"].attrs["ranks"], texts(doc), strict=True)
    )
    assert ["strike" in text for _, text in ranked] == [True, False]


@pytest.mark.parametrize(
    ("query", "answer"),
    [("How much does the cleaning cost?", "80,000"), ("Where will pupils of schools go?", "lake")],
)
def test_query_marks_the_answer(highlight, notice, query, answer):
    (marked,) = texts(highlight(notice, query=query, max_highlights=1))
    assert answer in marked


def test_second_question_does_not_read_the_doc_again(nlp, notice):
    pipe = nlp.get_pipe("subsentence_highlighter")
    with mock.patch.object(pipe, "read", wraps=pipe.read) as read:
        doc = nlp(notice)
        first = texts(pipe.highlight(doc, query="Who wants a refund?"))
        assert texts(pipe.highlight(doc, query="What did tests find?")) != first
    assert read.call_count == 1


def test_chooses_among_given_segments(nlp, notice):
    doc = nlp(notice)
    doc.spans["segments"] = [doc[0:6], doc[16:22]]
    nlp.get_pipe("subsentence_highlighter").highlight(doc, ratio=1)
    assert texts(doc) == texts(doc, "segments") == [doc[0:6].text, doc[16:22].text]


def test_late_pages_of_a_long_text_get_highlights(nlp):
    rng = random.Random(0)
    nouns = "farm port mine bank school museum clinic theatre prison airline bakery dairy".split()
    verbs = "bought sold lost ordered repaired hired moved tested painted stored".split()
    goods = "lorries pumps boats ovens cranes desks tents drills cables lamps bricks".split()

    def sentence():
        name = "".join(rng.choices(["ka", "lo", "ve", "mur", "tis", "dan", "ro"], k=4)).title()
        return (
            f"The {rng.choice(nouns)} in {name} {rng.choice(verbs)} {rng.randrange(2, 999)} "
            f"{rng.choice(goods)} in {rng.randrange(1900, 2020)}."
        )

    doc = nlp(" ".join(sentence() for _ in range(2500)))
    check_invariants(doc)
    assert {span.start * 10 // len(doc) for span in doc.spans["highlights"]} == set(range(10))
    assert 4000 < n_words(doc) <= 4500


def test_plain_displacy_shows_the_highlights(nlp, article):
    doc = nlp(article)
    html = displacy.render(doc, style="span", options={"spans_key": "highlights"}, jupyter=False)
    assert html.count("HIGHLIGHT") == len(texts(doc))
