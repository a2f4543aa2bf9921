from pathlib import Path

import pytest
import spacy

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("subsentence_highlighter")
    return nlp


@pytest.fixture(scope="session")
def highlight(nlp):
    """Highlight one text or a list of texts."""
    pipe = nlp.get_pipe("subsentence_highlighter")

    def run(texts, **settings):
        docs = nlp.make_doc(texts) if isinstance(texts, str) else list(map(nlp.make_doc, texts))
        return pipe.highlight(docs, **settings)

    return run


@pytest.fixture(scope="session")
def article():
    return (ROOT / "corpus" / "article.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def notice():
    return (
        "The town closed its swimming pool on Friday after tests found bacteria in the water. "
        "Cleaning will cost 80,000 euros and should take three weeks. Schools will use the lake, "
        "which has a lifeguard in summer. Club members, who had paid for the season, want a refund."
    )
