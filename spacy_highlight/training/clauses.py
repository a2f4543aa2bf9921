"""Read off a dependency tree whether a span can stand alone.

The rules list what is safe to cut away, and everything else keeps the span wide. They take both
Universal Dependencies (GUM) and the labels of spaCy's English parsers.
"""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ..text import forms


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SUBJECTS = _words("nsubj nsubjpass csubj csubjpass expl")
_AUXILIARIES = _words("aux auxpass cop")
_FINITE = _words("VBD VBZ VBP MD")
_WH = _words("WDT WP WP$ WRB")
_CORE = _SUBJECTS | _AUXILIARIES | _words("obj dobj iobj xcomp attr acomp oprd pobj")
_REPORTING = _words(
    "say tell announce confirm report state add note explain reveal show find write admit "
    "acknowledge conclude demonstrate observe discover"
)
_NEGATIVE = _words(
    "not n't no never nor neither nobody none nothing hardly scarcely rarely seldom few only"
)
_DOUBTFUL = forms.LISTED[forms.DOUBT] | _words(
    "true wrong tradition theory hypothesis perhaps maybe possibly probably dream wisdom"
)
# A report is taken at its word only from a named or accountable source, or from evidence.
_SOURCES = _words(
    "i we he she they it official authority police officer spokesman spokeswoman spokesperson "
    "representative agency ministry department office government council court judge jury board "
    "committee commission panel administration military army company firm group organization "
    "organisation bank airline club team university hospital school union president minister "
    "governor mayor chief chairman director secretary commissioner sheriff coroner manager coach "
    "captain head leader executive engineer doctor researcher scientist investigator inspector "
    "auditor regulator author expert analyst forecaster source witness resident family father "
    "mother firefighter medium newspaper statement release report study survey poll review audit "
    "inquiry investigation autopsy research work paper analysis experiment test trial result "
    "finding evaluation comparison datum data figure table record statistic evidence scan"
)
_CONCESSIONS = _words("but yet although though however despite whereas")
_RESTRICTING = _words("if unless only until except provided least otherwise depend subject")
_LINKING = _words(
    "however meanwhile also still instead moreover furthermore nevertheless nonetheless indeed "
    "thus therefore hence finally so well additionally similarly likewise consequently "
    "unfortunately fortunately importantly interestingly later earlier eventually yet again "
    "specifically first second third overall actually anyway accordingly subsequently then now"
)
_LINKING_NOUNS = _words("addition example instance fact result course contrast particular meantime")
_TIMES = _words(
    "monday tuesday wednesday thursday friday saturday sunday yesterday today week month year"
)
# Clauses opened by these do not limit the main one: always, or when it tells of a past event.
_ASIDES = _words("because although though whereas despite")
_PAST_ASIDES = _words("after before when while as since following amid to")
_PAST_OPENERS = _words("after when following during amid ahead as speaking writing citing born")
_COMMA_ASIDES = _words("include including such like with from up down make while as so")
_PAUSES = _words(", ; ( ) [ ] - -- — –")


def is_clause(span: Span) -> bool:
    """Whether the span holds a subject, a finite verb and the verb's core arguments."""
    roots = _roots(span)
    whole = span.sent.root in roots
    return bool(roots) and all(
        _heads_clause(root, span, may_ask=whole)
        and all(_within(c, span) for c in root.children if _relation(c) in _CORE)
        for root in roots
    )


def stands_alone(span: Span) -> bool:
    """Whether the span is a clause that asserts no more than its sentence does."""
    if not is_clause(span) or not all(_is_asserted(root) for root in _roots(span)):
        return False
    if any(t.text == "?" or t.lower_ in ("if", "unless") for t in _outside(span)):
        return False
    cut_away = (child for token in span for child in token.children if not _within(child, span))
    return all(_may_drop(child) for child in cut_away)


def _relation(token: Token) -> str:
    return token.dep_.partition(":")[0]


def _children(token: Token, *relations: str) -> list[Token]:
    return [child for child in token.children if _relation(child) in relations]


def _within(token: Token, span: Span) -> bool:
    return span.start <= token.i < span.end


def _outside(span: Span) -> Iterator[Token]:
    return (token for token in span.sent if not _within(token, span))


def _is_filler(token: Token) -> bool:
    return token.is_punct or token.is_space


def _roots(span: Span) -> list[Token]:
    return [t for t in span if (t.head == t or not _within(t.head, span)) and not _is_filler(t)]


def _verbs(head: Token) -> list[Token]:
    return [head, *_children(head, *_AUXILIARIES)]


def _mentions(token: Token, words: frozenset[str]) -> bool:
    return any(t.lower_ in words or t.lemma_.lower() in words for t in token.subtree)


def _first_word(token: Token) -> Token:
    return next((t for t in token.subtree if not _is_filler(t)), token)


def _heads_clause(head: Token, span: Span, *, may_ask: bool) -> bool:
    if not may_ask and (
        any(_within(mark, span) for mark in _children(head, "mark")) or span[0].tag_ in _WH
    ):
        return False
    if may_ask and _is_imperative(head):
        return True
    has_subject = any(_within(subject, span) for subject in _children(head, *_SUBJECTS))
    return has_subject and any(v.tag_ in _FINITE and _within(v, span) for v in _verbs(head))


def _is_imperative(head: Token) -> bool:
    infinitive = any(child.tag_ == "TO" for child in head.children)
    return head.tag_ == "VB" and not infinitive and not _children(head, *_SUBJECTS)


def _is_negated(head: Token) -> bool:
    near = [
        *head.children,
        *(t for c in head.children for t in _children(c, "det", "amod", "advmod")),
    ]
    return any(token.lower_.replace("’", "'") in _NEGATIVE for token in near)


def _is_plain(head: Token) -> bool:
    return not _is_negated(head) and all(verb.tag_ != "MD" for verb in _verbs(head))


def _is_past_event(head: Token) -> bool:
    past = any(verb.tag_ == "VBD" or verb.lower_ in ("has", "have") for verb in _verbs(head))
    return past and _is_plain(head)


def _is_accountable(source: Token) -> bool:
    return source.tag_.startswith("NNP") or source.lemma_.lower() in _SOURCES


def _is_plain_report(verb: Token) -> bool:
    subjects = _children(verb, "nsubj")
    return (
        verb.lemma_.lower() in _REPORTING
        and _is_plain(verb)
        and bool(subjects)
        and all(s.dep_ == "nsubj" and _is_accountable(s) for s in subjects)
        and not any(_mentions(s, _DOUBTFUL | _NEGATIVE | {"some"}) for s in subjects)
        and all(adverb.lower_ in _LINKING for adverb in _children(verb, "advmod"))
    )


def _between(first: Token, second: Token) -> set[str]:
    return {token.text for token in first.doc[min(first.i, second.i) : max(first.i, second.i)]}


def _is_coordinate(token: Token) -> bool:
    """Whether a clause is joined to its head as an equal, and not as an alternative."""
    between = _between(token, token.head)
    relation = _relation(token)
    if relation == "conj":
        links = _children(token, "cc") + _children(token.head, "cc")
        return all(link.lower_ in ("and", "but", "yet", "so") for link in links)
    return relation in ("parataxis", "ccomp") and ";" in between and ":" not in between


def _is_asserted(clause: Token) -> bool:
    """Whether the sentence commits to what the clause says."""
    head = clause.head
    if head == clause:
        return True
    if not _is_asserted(head) or not any(verb.tag_ in _FINITE for verb in _verbs(head)):
        return False
    # What opens the governing clause ("In theory,") reaches this one too.
    openers = [c for c in head.lefts if _relation(c) not in _CORE and c != clause]
    if _is_imperative(head) or not all(_may_drop(c) or c.dep_ == "neg" for c in openers):
        return False
    marks = {mark.lower_ for mark in _children(clause, "mark")}
    if _is_coordinate(clause):
        return not any(_mentions(child, _DOUBTFUL) for child in head.children if child != clause)
    if _relation(clause) == "ccomp":
        others = [c for c in head.rights if c != clause and _relation(c) not in _CORE]
        return (
            marks <= {"that"}
            and _is_plain_report(head)
            # Only the sentence's own report counts, and only if it is left standing.
            and (head.head == head or _is_coordinate(head))
            and not any(_mentions(other, _DOUBTFUL | _CONCESSIONS) for other in others)
        )
    if _relation(clause) == "advcl" and len(marks) == 1:
        if marks <= {"after", "while"}:
            return _is_past_event(head) and _is_past_event(clause)
        return marks <= _ASIDES and (_is_plain(head) or "because" not in marks)
    return False


def _may_drop(child: Token) -> bool:
    """Whether the head still says something true without this dependent."""
    relation, head = _relation(child), child.head
    if _is_filler(child) or relation in ("cc", "intj", "discourse", "vocative"):
        return child.lower_ not in ("or", "nor", "no")
    if relation == "mark":
        return child.lower_ in _ASIDES | {"that", "after", "while"}
    if _mentions(child, _DOUBTFUL | _RESTRICTING):
        return False
    if _is_coordinate(child):
        has_subject = bool(_children(child, *_SUBJECTS))
        is_verbal = has_subject or child.tag_.startswith("VB")
        return is_verbal and _is_asserted(head) and (has_subject or not _is_negated(head))
    if relation == "parataxis":
        later = (token for token in child.sent if token.i > child.i)
        return _is_plain_report(child) and not any(t.lower_ in _CONCESSIONS for t in later)
    if child.i < head.i:
        return _may_drop_opener(child)
    first = _first_word(child)
    set_off = first.i > 0 and first.nbor(-1).text in _PAUSES
    if relation in ("relcl", "acl", "appos", "dep"):
        return set_off and first.lower_ != "that"
    if relation not in ("advcl", "prep", "obl", "nmod") or _is_negated(head):
        return False
    if set_off and (
        first.lower_ in _COMMA_ASIDES or first.tag_ == "VBG" or first.lower_ == "which"
    ):
        return first.lower_ not in ("assuming", "providing", "barring", "pending", "excluding")
    is_aside = first.lower_ in _ASIDES or (first.lower_ in _PAST_ASIDES and _is_past_event(head))
    is_clausal = relation == "advcl" or first.lower_ in ("after", "despite", "following", "amid")
    return is_aside and is_clausal and _is_asserted(head)


def _may_drop_opener(child: Token) -> bool:
    relation, first = _relation(child), _first_word(child).lower_
    if relation == "advmod":
        return child.lower_ in _LINKING
    if relation not in ("advcl", "prep", "obl", "npadvmod"):
        return False
    phrase = [token for token in child.subtree if not _is_filler(token)]
    if first in _ASIDES or (len(phrase) <= 3 and _mentions(child, _LINKING_NOUNS)):
        return True
    is_date = len(phrase) <= 5 and (
        _mentions(child, _TIMES) or any(token.shape_ == "dddd" for token in phrase)
    )
    return _is_past_event(child.head) and (is_date or first in _PAST_OPENERS)
