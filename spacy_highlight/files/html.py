"""HTML: the main content of a page, as trafilatura finds it."""

import re
import warnings
from collections.abc import Iterator

from lxml import html
from lxml.etree import _Element

from .document import BlockKind, Document, InputError, join_blocks

with warnings.catch_warnings():
    # Its downloader, which is not used here, warns about proxy support.
    warnings.filterwarnings("ignore", message="SOCKS support")
    from trafilatura import bare_extraction
    from trafilatura.settings import Extractor

_TWO_LINE_BREAKS = re.compile(r"<br\s*/?>\s*<br\s*/?>", re.I)
_CONTAINERS = {"p", "div", "head", "list", "item", "quote", "table", "row", "cell"}


def parse(name: str, source: str) -> Document:
    options = Extractor(output_format="python", comments=False)
    # Below this size trafilatura would fall back on text without structure.
    options.min_extracted_size = 1
    content = bare_extraction(_parse_page(source), options=options, prune_xpath="//*[@hidden]")
    if content is None or isinstance(content, dict):
        raise InputError("the page has no main text; if scripts load it, save it from a browser")
    text, layout = join_blocks(_read_blocks(content.body, "paragraph"))
    return Document(name=name, text=text, layout=layout)


def _parse_page(source: str) -> _Element:
    # The prefix makes a page of a fragment, and is ignored if there is one already.
    markup = "<html>" + _TWO_LINE_BREAKS.sub("</p><p>", source)
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = html.document_fromstring(markup.encode(), parser)
    # A plain page is all content. Without a frame, trafilatura would keep only its paragraphs.
    if page.xpath("body/p") and not page.xpath("//article | //main"):
        article = html.Element("article")
        article.extend(list(page.body))
        page.body.append(article)
    return page


def _read_blocks(element: _Element, kind: BlockKind) -> Iterator[tuple[BlockKind, str]]:
    """The runs of text in an element, cut wherever a child is a block of its own."""
    run = element.text or ""
    for child in element:
        if child.tag in _CONTAINERS or _is_code_block(child):
            yield from _block(kind, run)
            run = ""
            if _is_code_block(child):
                yield "code", _text(child).strip("\n")
            elif child.tag == "cell":
                yield "first_cell" if child is element[0] else "cell", _squeeze(_text(child))
            else:
                kinds: dict[str, BlockKind] = {"head": "heading", "item": "item"}
                yield from _read_blocks(child, kinds.get(child.tag, kind))
        elif child.tag != "del":
            run += _text(child)
        run += child.tail or ""
    yield from _block(kind, run)


def _block(kind: BlockKind, run: str) -> Iterator[tuple[BlockKind, str]]:
    if run.strip():
        yield kind, _squeeze(run)


def _is_code_block(element: _Element) -> bool:
    if element.tag != "code":
        return element.get("rend") == "pre"
    return element.getparent().tag in ("body", "div") or len(element) > 0 or "\n" in _text(element)


def _text(element: _Element) -> str:
    inner = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    return inner + "\n" if element.tag in ("lb", "p", "item") else inner


def _squeeze(text: str) -> str:
    return " ".join(text.split())
