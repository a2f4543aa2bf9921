"""Refuses text in a language that the model cannot read."""

import re
from functools import cache
from typing import Any

from .document import InputError

_WORD = re.compile(r"[^\W\d_]+")
# Frequent in English, and rare in other languages.
_ENGLISH_WORDS = re.compile(
    r"the|and|that|with|this|from|have|has|are|were|been|they|you|it|not|which|would|she|his"
)
_MIN_ENGLISH_SHARE = 0.05
_MIN_EVIDENCE_BYTES = 40
_N_WINDOWS = 8
_WINDOW_CHARACTERS = 500


def check_english(text: str) -> None:
    """Raise InputError if the text is clearly in another language. A doubtful text passes."""
    step = max(len(text) // _N_WINDOWS, _WINDOW_CHARACTERS)
    sample = "".join(text[i : i + _WINDOW_CHARACTERS] for i in range(0, len(text), step)).lower()
    words = _WORD.findall(sample)
    n_english = sum(1 for word in words if _ENGLISH_WORDS.fullmatch(word))
    # Loading the identifier takes most of a second, which ordinary English need not pay.
    if n_english >= _MIN_ENGLISH_SHARE * len(words):
        return
    if len("".join(set(words)).encode()) < _MIN_EVIDENCE_BYTES:
        return
    ranking = _identifier().rank(sample)
    language, probability = ranking[0]
    # "zxx" is the code for text in no language, such as figures.
    if language != "zxx" and probability > 0.5 and dict(ranking)["en"] < 0.01:
        raise InputError(
            f"the text is not English (it looks like {language!r}), and the model reads only "
            "English; --any-language skips this check"
        )


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
