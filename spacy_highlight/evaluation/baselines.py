"""Lead and the installable peers. Each gives its best sentences, cut at the budget."""

import re
from collections.abc import Callable, Iterable
from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import Doc


def cut(sentences: Iterable[str], max_words: int) -> str:
    return " ".join(" ".join(sentences).split()[:max_words])


def lead(documents: list[str], max_words: int) -> str:
    return cut(documents, max_words)


def lexrank(documents: list[str], max_words: int) -> str:
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    ranked: list[str] = []

    def keep(best_first: list) -> list:  # sumy would give them back in text order
        ranked.extend(str(info.sentence) for info in best_first)
        return []

    summarizer(PlaintextParser("\n\n".join(documents), _SumyTokenizer()).document, keep)
    return cut(ranked, max_words)


def pytextrank(documents: list[str], max_words: int) -> str:
    return summarize_textrank(load_textrank()("\n\n".join(documents)), max_words)


def summarize_textrank(doc: Doc, max_words: int) -> str:
    return cut((s.text for s in doc._.textrank.summary(limit_sentences=max_words)), max_words)


BASELINES: dict[str, Callable[[list[str], int], str]] = {
    "lead": lead,
    "LexRank": lexrank,
    "pytextrank": pytextrank,
}


@cache
def load_textrank() -> Language:
    import pytextrank  # noqa: F401  (registers the factory)

    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("textrank")
    return nlp


def split_sentences(text: str) -> list[str]:
    return [sentence.text.strip() for sentence in _sentencizer()(text).sents]


@cache
def _sentencizer() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp


class _SumyTokenizer:
    """sumy's own tokenizer needs a download from NLTK."""

    to_sentences = staticmethod(split_sentences)

    @staticmethod
    def to_words(sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_][\w'-]*", sentence)
