"""One self-contained HTML page, built on displaCy."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby, pairwise
from string import Template
from typing import TYPE_CHECKING

from ..files import STDIN, Document
from ..files.document import ITEM_PREFIX, highlights_of
from .marks import highlights_by_block, quote

if TYPE_CHECKING:
    from spacy.tokens import Doc

_MARK = '<mark{id} data-order="{order}" style="--strength:{strength:.2f}">{text}</mark>'
_BLOCKS = {
    "paragraph": "<p>{}</p>\n",
    "heading": "<h3>{}</h3>\n",
    "item": "<li>{}</li>\n",
    # A row needs no end tag, which spares knowing its last cell.
    "first_cell": "<tr><td>{}</td>",
    "cell": "<td>{}</td>",
    "code": "<pre>{}</pre>\n",
}
_GROUPS = {"item": "ul", "first_cell": "table", "cell": "table"}


class Page(str):
    """HTML that a notebook shows inline, in a frame that keeps its styles to itself."""

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{escape(self)}" sandbox="allow-scripts" title="Highlights" '
            'style="width:100%;height:30rem;border:0;resize:vertical"></iframe>'
        )


def render(
    docs: "Doc | Iterable[Doc]", *, title: str | None = None, query: str | None = None
) -> Page:
    """Show highlighted Docs as a page that needs no other file and makes no requests.

    docs: One Doc or several. As in displaCy, `user_data["title"]` names each.
    title: The page's heading.
    query: The question that the highlights answer, shown below the heading.
    RETURNS: The HTML. As the last value of a notebook cell, it is shown inline.
    """
    from spacy.tokens import Doc

    documents = []
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, start=1):
        if not isinstance(doc, Doc):
            raise TypeError(f"render() takes Docs, got {type(doc).__name__}. Pass nlp(text).")
        highlights = highlights_of(doc)
        if any(one.end > other.start for one, other in pairwise(highlights)):
            raise ValueError('spans["highlights"] overlap. spacy.util.filter_spans can fix that.')
        name = doc.user_data.get("title") or ("Highlights" if doc is docs else f"Document {number}")
        documents.append(Document(name=name, text=doc.text, highlights=highlights))
    return to_html(documents, title=title, query=query)


def to_html(
    documents: Sequence[Document],
    *,
    title: str | None = None,
    query: str | None = None,
    only: bool = False,
) -> Page:
    """The page for some documents. With `only`, it opens on the list of highlights."""
    ranked = sorted(
        (h.rank, i) for i, document in enumerate(documents) for h in document.highlights
    )
    # One order for the whole page, also where each document has ranks of its own.
    orders: list[dict[int, int]] = [{} for _ in documents]
    for order, (rank, i) in enumerate(ranked):
        orders[i][rank] = order
    several = len(documents) > 1
    share_ranks = several and len({rank for rank, _ in ranked}) == len(ranked)

    articles, lists = [], []
    for document, order_of in zip(documents, orders, strict=True):
        heading = f"<h2>{escape(str(document.id))}</h2>\n" if several else ""
        body = "".join(_body(document, order_of, len(ranked)))
        articles.append(f"<article>\n{heading}{body}</article>")
        if document.highlights:
            items = "".join(_list_items(document, order_of, len(ranked)))
            lists.append(f"<section>{heading}<ul>\n{items}</ul></section>")

    if title is None:
        title = _title(documents[0]) if len(documents) == 1 else f"{len(documents)} documents"
    script = _asset("page.js")
    return Page(
        Template(_asset("page.html")).substitute(
            title=escape(title),
            query=f'<p id="query">{escape(query)}</p>' if query else "",
            classes=" ".join(["only"] * only + ["together"] * share_ranks),
            n_highlights=len(ranked),
            n_words=sum(len(document.text.split()) for document in documents),
            lists="\n".join(lists),
            articles="\n".join(articles),
            style=_asset("page.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _title(document: Document) -> str:
    return "Highlights" if document.id == STDIN else str(document.id)


def _body(document: Document, order_of: dict[int, int], n_highlights: int) -> Iterator[str]:
    for group, blocks in groupby(
        _blocks(document, order_of, n_highlights), key=lambda block: _GROUPS.get(block[0])
    ):
        markup = "".join(_BLOCKS[kind].format(content) for kind, content in blocks)
        yield f"<{group}>\n{markup}</{group}>\n" if group else markup


def _blocks(
    document: Document, order_of: dict[int, int], n_highlights: int
) -> Iterator[tuple[str, str]]:
    from spacy.displacy.render import EntityRenderer
    from spacy.displacy.templates import TPL_ENTS

    # The "ent" style is the one that keeps the text's own spacing.
    renderer = EntityRenderer({"template": _MARK})
    before, after = TPL_ENTS.format(content="\0", dir=renderer.direction).split("\0")
    anchored = set()
    for (kind, start, end), highlights in highlights_by_block(document):
        spans = []
        for highlight in highlights:
            order = order_of[highlight.rank]
            params = {
                "id": "" if order in anchored else f' id="h{order}"',
                "order": order,
                "strength": _strength(order, n_highlights),
            }
            anchored.add(order)
            spans.append({**highlight._asdict(), "label": "", "params": params})
        markup = renderer.render_ents(document.text[start:end], spans, None)
        # The style sheet keeps line breaks; with <br>, a CRLF would count twice.
        content = markup.removeprefix(before).removesuffix(after).replace("<br>", "\n")
        yield kind, content.removeprefix(ITEM_PREFIX) if kind == "item" else content


def _list_items(document: Document, order_of: dict[int, int], n_highlights: int) -> Iterator[str]:
    for highlight in document.highlights:
        order = order_of[highlight.rank]
        yield (
            f'<li data-order="{order}" style="--strength:{_strength(order, n_highlights):.2f}">'
            f'<a href="#h{order}">{escape(quote(document, highlight))}</a></li>\n'
        )


def _strength(order: int, n_highlights: int) -> float:
    return 1 - order / n_highlights


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
