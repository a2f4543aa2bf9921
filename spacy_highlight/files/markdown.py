"""Markdown: prose without markup, each character of it traced to its place in the source."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from .document import BlockKind, Document, Highlight, join_blocks

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*(\r\n?|\n)(?=[\w\"'-]+ *[:=]).*?[\r\n]\1[ \t]*(?![^\r\n])", re.S
)
_LINE_END = re.compile(r"\r\n?|\n")
_LINE_BREAK_TAG = re.compile(r"<br\b", re.I)

InlineRule = Callable[[StateInline, bool], bool]


class Element(NamedTuple):
    """Emphasis or a link: where it lies in the source, without and with its delimiters."""

    start: int
    inner_start: int
    inner_end: int
    end: int


@dataclass
class _Inline:
    """One block's prose, with the source range of each character."""

    parts: list[str] = field(default_factory=list)
    starts: "array[int]" = field(default_factory=lambda: array("i"))
    ends: "array[int]" = field(default_factory=lambda: array("i"))
    elements: list[Element] = field(default_factory=list)

    def add_literal(self, text: str, places: "array[int]") -> None:
        self.parts.append(text)
        self.starts += places
        self.ends.extend([place + 1 for place in places])

    def add_whole(self, text: str, start: int, end: int) -> None:
        """Add text that stands for source which no mark may split, such as a code span."""
        self.parts.append(text)
        self.starts.extend([start] * len(text))
        self.ends.extend([end] * len(text))


@dataclass(kw_only=True)
class MarkdownDocument(Document):
    """source[starts[i]:ends[i]] is what text[i] came from."""

    source: str
    starts: Sequence[int]
    ends: Sequence[int]
    elements: list[Element]

    def in_source(self) -> tuple[str, list[Highlight]]:
        highlights = []
        previous_end = 0
        for highlight in self.highlights:
            start = max(self.starts[highlight.start], previous_end)
            previous_end = self.ends[highlight.end - 1]
            if start < previous_end:
                highlights.append(highlight._replace(start=start, end=previous_end))
        return self.source, highlights

    def markable_ranges(self) -> Iterator[tuple[int, int]]:
        """The highlights as source ranges that nest properly with emphasis and links."""
        delimiters = sorted(
            delimiter
            for element in self.elements
            for delimiter in (
                (element.start, element.inner_start, element),
                (element.inner_end, element.end, element),
            )
        )
        closers = {element.inner_end: element for element in self.elements}
        openers = {element.inner_start: element for element in self.elements}
        for start, end, *_ in self.in_source()[1]:
            # Take in the delimiters of an element whose whole content is highlighted.
            while True:
                if start in openers and openers[start].inner_end <= end:
                    start, end = openers[start].start, max(end, openers[start].end)
                elif end in closers and closers[end].inner_start >= start:
                    start, end = min(start, closers[end].start), closers[end].end
                else:
                    break
            # Step around the delimiter of one that is only partly highlighted.
            cursor = start
            inside = slice(bisect_left(delimiters, (start,)), bisect_left(delimiters, (end,)))
            for delimiter_start, delimiter_end, element in delimiters[inside]:
                if element.start < start or element.end > end:
                    if cursor < delimiter_start:
                        yield cursor, delimiter_start
                    cursor = delimiter_end
            if cursor < end:
                yield cursor, end


def parse(name: str, source: str) -> MarkdownDocument:
    blocks = list(_read_blocks(source))
    text, layout = join_blocks((kind, "".join(inline.parts)) for kind, inline in blocks)
    starts, ends = array("i"), array("i")
    for block, (_, inline) in zip(layout, blocks, strict=True):
        # Separators and item prefixes come from nowhere: they point at the block's first word.
        filler = [inline.starts[0] if inline.starts else 0]
        n_added = block.end - len(inline.starts) - len(starts)
        starts += array("i", filler * n_added) + inline.starts
        ends += array("i", filler * n_added) + inline.ends
    elements = [element for _, inline in blocks for element in inline.elements]
    return MarkdownDocument(
        name=name,
        text=text,
        layout=layout,
        source=source,
        starts=starts,
        ends=ends,
        elements=elements,
    )


def _read_blocks(source: str) -> Iterator[tuple[BlockKind, _Inline]]:
    front_matter = _FRONT_MATTER.match(source)
    cursor = front_matter.end() if front_matter else 0
    line_starts = [cursor, *(end.end() for end in _LINE_END.finditer(source, cursor)), len(source)]
    tokens = _parser().parse(source[cursor:])
    for i, token in enumerate(tokens):
        if token.type in ("fence", "code_block"):
            yield "code", _Inline([token.content.rstrip("\n")])
        elif token.type == "inline" and token.map:
            kind = _block_kind(tokens[i - 1], tokens[i - 2])
            lines = line_starts[token.map[0] : token.map[1] + 1]
            if kind in ("first_cell", "cell"):
                places = _locate_cell(token.content, source, max(cursor, lines[0]))
                cursor = places[-1] + 1 if places else cursor
            else:
                places = _locate_lines(token.content, source, lines)
            inline = _read_inline(token, places)
            if kind in ("first_cell", "cell") or "".join(inline.parts).strip():
                yield kind, inline


def _block_kind(parent: Token, before_parent: Token) -> BlockKind:
    if parent.type == "heading_open":
        return "heading"
    if parent.type in ("td_open", "th_open"):
        return "first_cell" if before_parent.type == "tr_open" else "cell"
    return "item" if before_parent.type == "list_item_open" else "paragraph"


def _locate_lines(content: str, source: str, line_starts: list[int]) -> "array[int]":
    """Place each character of a block's content, which lacks the `>` and indents of its lines."""
    places = array("i")
    number = 0
    for line in content.split("\n"):
        words = line.lstrip()
        # The parser drops leading lines that hold only unusual white space.
        while (start := source.rfind(words, line_starts[number], line_starts[number + 1])) < 0:
            number += 1
        places.extend([start] * (len(line) - len(words)))
        places.extend(range(start, start + len(words) + 1))
        number += 1
    return places


def _locate_cell(content: str, source: str, cursor: int) -> "array[int]":
    """Place each character of a table cell, in which the source has `\\|` for `|`."""
    places = array("i")
    place = source.index(content.replace("|", "\\|"), cursor)
    for character in content:
        places.append(place)
        place += 2 if character == "|" else 1
    return places


def _read_inline(block: Token, places: "array[int]") -> _Inline:
    """Walk the tokens and the block's content side by side, since tokens have no offsets."""
    inline = _Inline()
    content, cursor = block.content, 0
    opened: list[int] = []
    tokens = iter(block.children or ())
    for token in tokens:
        written = token.meta.get("written", token.markup or token.content)
        if token.type in ("softbreak", "hardbreak"):
            cursor = content.index("\n", cursor) + 1
            inline.add_literal(" ", places[cursor - 1 : cursor])
            continue
        if token.type == "link_close":
            start, cursor = content.index("]", cursor), opened[-1] + len(written)
        else:
            start = content.index(written, cursor)
            cursor = start + len(written)
        if token.type == "text":
            inline.add_literal(written, places[start:cursor])
        elif token.type == "link_open" and not _has_own_target(written):
            # The label of <https://a.org> or [a] is also its target, so it has to stay whole.
            label = takewhile(lambda inner: inner.type != "link_close", tokens)
            text = "".join(inner.content or " " * inner.type.endswith("break") for inner in label)
            inline.add_whole(text, places[start], places[cursor - 1] + 1)
        elif token.nesting == 1:
            opened.append(start)
            cursor = start + 1 if token.type == "link_open" else cursor
        elif token.nesting == -1:
            opener = places[opened.pop()]
            inner_start = opener + (len(token.markup) or 1)
            end = places[cursor - 1] + 1
            inline.elements.append(Element(opener, inner_start, places[start], end))
        elif token.type in ("code_inline", "text_special"):
            inline.add_whole(token.content, places[start], places[cursor - 1] + 1)
        elif _LINE_BREAK_TAG.match(written):
            inline.add_whole(" ", places[start], places[cursor - 1] + 1)
    return inline


def _has_own_target(link: str) -> bool:
    return link.endswith(")") or (link[0] == "[" and "][" in link and not link.endswith("[]"))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
    for name, rule in [
        ("backticks", rules_inline.backtick),
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("autolink", rules_inline.autolink),
    ]:
        parser.inline.ruler.at(name, _noting_source(rule))
    return parser


def _noting_source(rule: InlineRule) -> InlineRule:
    """Wrap a rule so that its outer tokens keep the source that it consumed."""

    def wrapped(state: StateInline, silent: bool) -> bool:
        start = state.pos
        first = len(state.tokens) + bool(state.pending)
        matched = rule(state, silent)
        if len(state.tokens) > first:
            for token in state.tokens[first], state.tokens[-1]:
                token.meta["written"] = state.src[start : state.pos]
        return matched

    return wrapped
