"""What a token's spelling says about it, whatever its context."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import Stemmer
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import hash_string  # type: ignore[attr-defined]

(
    BLANK,  # white space, or characters that show nothing
    PUNCT,
    TERMINAL,
    PAUSE,
    COLON,
    QUESTION,
    PAIRED,  # a quotation mark or a bracket
    ALNUM,
    CONTENT,
    NUMBER,
    CAPITAL,
    LOWER,
    GLUED,
    CONNECTIVE,
    COORDINATOR,
    CONDITION,
    NEGATION,
    CONTRAST,
    PRONOUN,
    DOUBT,
    UNREAL,
) = (1 << bit for bit in range(21))

N_SHAPES = 7
# Where spaCy's tokenizer leaves two things in one token: "2024.Traffic", "CNN)The", a byte-order
# mark and the first word, or a decomposed accent and the punctuation after it.
GLUE = re.compile(
    r"(?<=\d)(?=[.!?][A-Z][a-z])|(?<=\d[.!?])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[!?][A-Z][a-z])"
    r"|(?<=[a-z]{2}[!?])(?=[A-Z][a-z])|(?<=\w)(?=\)[A-Z])|(?<=\w\))(?=[A-Z])"
    r"|(?<=^\ufeff)(?=.)|(?<=^\ufeff[\"“'‘(#])(?=.)"
    r"|(?<=[\u0300-\u036f])(?=\.$|\.[A-Z]|[-–—/,:][^\W\d])|(?<=[\u0300-\u036f][-–—/,:])(?=[^\W\d])"
    r"|(?<=[\u0300-\u036f]\.)(?=[A-Z])"
)
_LONGEST_FORM = 64
_PLAIN = str.maketrans("“”„«»‘’‚`–—―‑", '"""""\'\'\'\'----')
_WORD_LISTS = {
    CONNECTIVE: "and but yet so that because after although though while whereas",
    COORDINATOR: "and but",
    CONDITION: "if unless provided providing assuming assume suppose supposing imagine whether "
    "until except otherwise either lest hypothetically barring pending excluding permitting "
    "depending",
    NEGATION: "not n't no never nor neither nobody none nothing cannot hardly scarcely rarely "
    "seldom few without only",
    DOUBT: "false falsely untrue untruthfully wrongly mistaken mistakenly incorrect incorrectly "
    "erroneously myth myths lie lies lied lying rumor rumors rumour rumours legend hoax fake "
    "forged scam bogus folklore supposedly allegedly reportedly apparently purportedly "
    "unconfirmed unverified unfounded baseless discredited debunked retracted joke joked jokingly "
    "jest sarcastically satire satirical parody fiction fictional pretended",
    UNREAL: "would 'd could might",
    CONTRAST: "but yet ;",
    PRONOUN: "he she it they this these that those his her its their him them such",
    PAIRED: "\" ' '' ( ) [ ] { }",
    PAUSE: ", ; : - -- ---",
    COLON: ":",
}
LISTED = {flag: frozenset(words.split()) for flag, words in _WORD_LISTS.items()}
_stemmer = Stemmer.Stemmer("english", 0)


class Form(NamedTuple):
    text: str  # lower case, with plain quotes and dashes
    flags: int
    shape: int
    stem: int  # a hash


@lru_cache(maxsize=50_000)
def describe(token: str) -> Form:
    text = token[:_LONGEST_FORM]
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    if not text.isprintable():
        text = "".join(filter(str.isprintable, text))
    text = text.strip()
    lower = text.lower()
    is_alnum = any(map(str.isalnum, text))
    is_punct = not is_alnum and all(map(_is_punct, text))
    traits = {
        BLANK: not text,
        PUNCT: is_punct,
        TERMINAL: is_punct and text[-1:] in (".", "!", "?", "。"),
        QUESTION: is_punct and "?" in text,
        ALNUM: is_alnum,
        CONTENT: is_alnum and lower not in STOP_WORDS,
        NUMBER: not text.isalpha() and any(map(str.isdigit, text)),
        CAPITAL: text[:1].isupper(),
        LOWER: text[:1].islower(),
        GLUED: not token.isalpha() and len(token) <= _LONGEST_FORM and bool(GLUE.search(token)),
    }
    flags = sum(flag for flag, holds in traits.items() if holds)
    flags += sum(flag for flag, words in LISTED.items() if lower in words)
    shapes = (text.islower(), text.istitle(), text.isupper(), flags & NUMBER, is_alnum, is_punct, 1)
    shape = next(i for i, holds in enumerate(shapes) if holds)
    return Form(lower, flags, shape, hash_string(_stemmer.stemWord(lower)) >> 1)


def _is_punct(character: str) -> bool:
    if character in "%‰#§":  # part of the number beside them
        return False
    return character in "|`" or unicodedata.category(character).startswith("P")
