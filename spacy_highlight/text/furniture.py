"""Find sentences that are not the author's statements, or that mislead when marked alone."""

import re
from collections import defaultdict

import numpy as np

from ..arrays import Bools, Bounds
from . import forms
from .layout import is_finished
from .words import NEW_BLOCK, Words

# Matched at the start of a sentence, in lower case.
_OPENINGS = re.compile(
    # Captions and credits
    r"(?:fig(?:ure)?s?\.?|table|chart|map|exhibit|plate) ?\d+(?:\.\d+)*[a-z]? ?(?:[:|–—-] |\. )"
    r"|(?:photo(?:graph)?|image|picture|pictured|video|caption|credit|illustration|source)s?"
    r"(?: (?:by|credit|caption|source|courtesy)\b| ?:)"
    # Bylines and dates
    r"|(?:written|reported|reporting|edited|editing|posted|additional reporting) by\b"
    r"|(?:last )?(?:published|updated|posted)(?: on| at)? ?(?::|\d|\w+ \d)"
    # Navigation and appeals to the reader
    r"|(?:read|see|watch|related|more|also read)(?: more| also| next| stories| articles)? ?:"
    r"|(?:please )?(?:click|tap) (?:here|to|for|on the link)\b|scroll down\b|skip to\b"
    r"|(?:sign up|subscribe|log in|sign in) (?:for|to|now|today|here)\b|follow (?:us|@)"
    r"|share (?:this|on)\b|(?:we|this (?:web)?site) uses? cookies\b|accept (?:all |our )?cookies"
    r"|by (?:using|continuing)\b.{0,60}\byou (?:agree|accept|consent)\b|advertisement\b"
    r"|(?:copyright ?)?© ?\S|copyright (?:\(c\) )?\d{4}|all rights reserved"
    r"|this material may not be"
)
_ENDINGS = re.compile(
    r"(?:contributed (?:to this (?:report|story|article)|reporting)|all rights reserved|»|"
    r"getty images|\((?:file photo|photo|image)[^()]*\))\W*$"
)
_BYLINE = re.compile(r"By:? (?:[A-Z][\w.'’-]* ?){2,4}(?:$|[,|•·]|and [A-Z]|for [A-Z])")
# "Smith, J. (2019)" and "[4] J. Smith," open the entries of a reference list.
_ENTRY = re.compile(
    r"(?:\[\d+\] [A-Z]|[A-Z][\w'’-]+, (?:[A-Z]\.|[A-Z]\w+(?: [A-Z]\.|,| and|\.)))"
    r".*\b(?:19|20)\d\d\b",
    re.DOTALL,
)
_REFERENCES = re.compile(r"(?:\d+\.? )?(?:references|bibliography|works cited|further reading):?$")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?://|\bdoi\b")
_DISOWNING = re.compile(
    r"\b(?:not|never|no|avoid|false|untrue|myths?|misconceptions?|rumou?rs?|lies|den(?:y|ie[sd])|"
    r"if|unless|only|prohibited|forbidden|except)\b|n['’]t\b"
)


def find_furniture(words: Words, sentences: Bounds) -> Bools:
    """Bylines, captions, navigation, references, boilerplate, and text without its governor."""
    found = _furniture_blocks(words)[words.block_ids[sentences[:, 0]]]
    chars = np.stack([words.chars[sentences[:, 0], 0], words.chars[sentences[:, 1] - 1, 1]], axis=1)
    for i, (start, end) in enumerate(chars.tolist()):
        opening = " ".join(words.text[start : min(end, start + 120)].split())
        ending = " ".join(words.text[max(start, end - 40) : end].lower().split())
        if _OPENINGS.match(opening.lower()) or _BYLINE.match(opening) or _ENDINGS.search(ending):
            found[i] = True

    # A block that opens in lower case after an unfinished one goes on with its sentence.
    first = sentences[:, 0]
    is_item = np.array([block.is_item for block in words.blocks])[words.block_ids[first]]
    in_lower_case = words.has(forms.LOWER)[first]
    if in_lower_case.mean() <= 0.5:
        is_open = ~words.has(forms.TERMINAL | forms.PAIRED)[first - 1] & (first > 0)
        found |= (words.gaps[first] == NEW_BLOCK) & in_lower_case & is_open & ~is_item
    return found


def _furniture_blocks(words: Words) -> Bools:
    contents = [words.text[block.start : block.end] for block in words.blocks]
    found = np.zeros(len(contents), dtype=bool)
    places = defaultdict(list)
    in_references = disowned = False
    for i, (block, content) in enumerate(zip(words.blocks, contents, strict=True)):
        if in_references and is_finished(content) and not _YEAR.search(content):
            in_references = len(content.split()) < 25
        # The items under "Do not:" or "These claims are false:" say the opposite when alone.
        found[i] = (
            in_references or (disowned and block.is_item) or bool(_ENTRY.match(content[:400]))
        )
        if not block.is_item:
            lead_in = content[-200:].rpartition(". ")[2].lower()
            disowned = not is_finished(content) and bool(_DISOWNING.search(lead_in))
        if len(content) < 300:
            in_references |= bool(_REFERENCES.match(content.lower()))
            places[" ".join(content.split())].append(i)
    # Boilerplate comes back between different blocks; a pasted copy keeps its neighbours.
    for positions in places.values():
        neighbours = {contents[i - 1] for i in positions if i} - {contents[positions[0]]}
        found[positions] |= len(neighbours) >= 3
    return found
