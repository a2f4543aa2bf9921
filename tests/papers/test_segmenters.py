import numpy as np
import pytest
import spacy
import torch

from spacy_highlight.papers.check_search import PlainEos
from spacy_highlight.segmenters.eos import MaskedLmEos, XlnetEos

TEXTS = ["the town closed its school", "the council will pay for a new bridge in the spring"]


def segment(text, segmenter, nlp=None, **settings):
    nlp = nlp or spacy.blank("en")
    config = {"segmenter": {"@misc": f"spacy_highlight.{segmenter}_segmenter.v1", **settings}}
    nlp.add_pipe("subsentence_segmenter", config=config)
    return list(nlp(text).spans["segments"])


def texts(spans):
    return [span.text for span in spans]


def test_roberta_ranks_the_segments_of_table_2():
    self_contained = [
        "Some interstates are closed",
        "hundreds of flights have been canceled as winter storms hit",
        "flights have been canceled as winter storms hit",
        "winter storms hit during one of the year's busiest travel weeks",
    ]
    others = [
        "Some interstates are",
        "closed and hundreds of flights have been",
        "been canceled as winter storms hit during one of",
        "hit during one of the year's",
    ]
    segmenter = spacy.registry.misc.get("spacy_highlight.masked_lm_segmenter.v1")()
    scores = segmenter.eos(self_contained + others).mean(axis=1)
    assert scores[:4].min() > scores[4:].max()


def test_xlnet_cannot_see_the_inserted_tokens(tiny_xlnet):
    eos = XlnetEos(tiny_xlnet)
    eos.load()
    ids = torch.tensor(eos.encode(TEXTS[:1]))
    is_inserted = ids == eos.tokenizer.mask_token_id
    period = eos.tokenizer.convert_tokens_to_ids(".")

    def logits(with_period):
        return eos.predict(ids.masked_fill(with_period, period), torch.ones_like(ids), is_inserted)

    plain = logits(torch.zeros_like(is_inserted))
    assert torch.equal(logits(is_inserted), plain)
    assert not torch.equal(logits(is_inserted.roll(1) & (ids != 3)), plain)


@pytest.mark.parametrize("kind, model", [(XlnetEos, "tiny_xlnet"), (MaskedLmEos, "tiny_bert")])
def test_padding_does_not_change_a_probability(kind, model, request):
    eos = kind(request.getfixturevalue(model))
    eos.load()
    eos.model.float()
    alone = np.concatenate([eos([text]) for text in TEXTS])
    np.testing.assert_allclose(eos(TEXTS), alone, rtol=1e-3)
    assert not np.allclose(alone[0], alone[1], rtol=1e-2)


def test_projecting_only_the_masks_changes_nothing(tiny_bert):
    given = [*TEXTS, "a [MASK] in the text"]
    np.testing.assert_allclose(MaskedLmEos(tiny_bert)(given), PlainEos(tiny_bert)(given), rtol=0.02)


def test_segments_are_the_best_in_the_upper_quartile_of_both_ends(tiny_xlnet):
    words = f"{TEXTS[0]} so {TEXTS[1]}".split()
    spans = [" ".join(words[i:j]) for i in range(len(words)) for j in range(i + 5, len(words) + 1)]
    found = XlnetEos(tiny_xlnet)(spans)
    passes = (found >= np.quantile(found, 0.75, axis=0)).all(axis=1)
    expected = [spans[i] for i in np.argsort(-found.mean(axis=1)) if passes[i]][:3]
    assert expected
    assert set(texts(segment(" ".join(words), "xlnet", name=tiny_xlnet))) == set(expected)


def test_a_long_search_finds_what_scoring_every_span_finds(tiny_bert, notice):
    every_span = texts(segment(notice, "masked_lm", name=tiny_bert, search_rounds=None))
    assert every_span
    assert texts(segment(notice, "masked_lm", name=tiny_bert, search_rounds=30)) == every_span


def test_language_model_segments_stay_between_punctuation(tiny_bert, article):
    spans = segment(article, "masked_lm", name=tiny_bert)
    assert len(spans) > 10
    for span in spans:
        assert len(span.text.split()) >= 5
        assert not {",", ".", '"'} & {token.text for token in span}
        assert "and" not in (span[0].text, span[-1].text)


def test_missing_language_model(notice, tmp_path):
    with pytest.raises(OSError, match="Install it with `hf download"):
        segment(notice, "xlnet", name=str(tmp_path / "no" / "model"))


def test_tree_segments_are_the_highest_subtrees():
    nlp = spacy.blank("en")
    words = ["Officials", "said", "that", "the", "storm", "closed", "roads", "in", "the", "north"]
    heads = [1, 1, 5, 4, 5, 1, 5, 6, 9, 7]
    doc = spacy.tokens.Doc(nlp.vocab, words, heads=heads, deps=["dep"] * len(words))
    assert texts(segment(doc, "tree", nlp, min_words=3, max_per_sentence=3)) == [
        "Officials said that the storm closed roads in the north",
        "that the storm closed roads in the north",
        "roads in the north",
    ]


def test_tree_segmenter_needs_a_parser(notice):
    with pytest.raises(ValueError, match=r"needs a dependency parse.*en_core_web_sm"):
        segment(notice, "tree")


def test_merged_units_divide_the_sentences(article):
    sentences, merged = segment(article, "sentence"), segment(article, "merged_edu")
    assert len(merged) > len(sentences)
    words = [[t.i for span in spans for t in span if t.is_alpha] for spans in (merged, sentences)]
    assert words[0] == words[1]
    for span in merged:
        if span.text not in texts(sentences):
            assert len(span.text.split()) >= 5
            assert span.text.count('"') % 2 == 0
    assert texts(segment(article, "merged_edu", min_words=100)) == texts(sentences)


@pytest.mark.parametrize("segmenter", ["xlnet", "masked_lm", "tree", "merged_edu"])
def test_bad_min_words(segmenter):
    with pytest.raises(ValueError, match="min_words must be at least 1, got 0"):
        segment("", segmenter, min_words=0)
