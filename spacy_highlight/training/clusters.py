"""The documents of one example as a single Doc, since a spaCy Example holds only one."""

from spacy.tokens import Doc

_GROUPS = ("segments", "highlights")


def join_cluster(docs: list[Doc]) -> Doc:
    """Keep the words, segments and highlights. `spans["documents"]` says where each Doc lies."""
    words: list[str] = []
    spaces: list[bool] = []
    groups: dict[str, list[tuple[int, int]]] = {"documents": []}
    for doc in docs:
        if words:
            words.append("\n\n")
            spaces.append(False)
        at = len(words)
        groups["documents"].append((at, at + len(doc)))
        for name in _GROUPS:
            if name in doc.spans:
                groups.setdefault(name, []).extend(
                    (at + s.start, at + s.end) for s in doc.spans[name]
                )
        words += [token.text for token in doc]
        spaces += [bool(token.whitespace_) for token in doc]
    joined = Doc(docs[0].vocab, words, spaces)
    for name, spans in groups.items():
        joined.spans[name] = [joined[start:end] for start, end in spans]
    return joined


def split_cluster(joined: Doc) -> list[Doc]:
    docs = []
    for place in joined.spans.get("documents", None) or [joined[:]]:
        doc = Doc(joined.vocab, [t.text for t in place], [bool(t.whitespace_) for t in place])
        for name in _GROUPS:
            if name in joined.spans:
                inside = (s for s in joined.spans[name] if place.start <= s.start < place.end)
                doc.spans[name] = [doc[s.start - place.start : s.end - place.start] for s in inside]
        docs.append(doc)
    return docs
