import io
import re
import sys
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from spacy_highlight.files import Highlight, read
from spacy_highlight.pages.markdown import to_markdown

SOURCE = """\
---
title: Notes
---
# The *new* ferry #

It sails **twice a day** from the [north pier](https://example.org/pier "pier"),
and `fares` stay at R&amp;D rates\\*. ![map](map.png)

> Nobody was
> asked.

1. Buy a ticket
   - at the kiosk

```sh
The ferry will not sail on Sunday.
```

| day | note |
| --- | --- |
| Monday | a \\| b |
| | Monday |

<div>layout</div>
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_blocks_lose_their_markup(load, blocks_of, line_end):
    document = load("notes.md", SOURCE.replace("\n", line_end))
    assert blocks_of(document) == [
        ("heading", "The new ferry"),
        ("paragraph", "It sails twice a day from the north pier, and fares stay at R&D rates*. "),
        ("paragraph", "Nobody was asked."),
        ("item", "- Buy a ticket"),
        ("item", "- at the kiosk"),
        ("code", "The ferry will not sail on Sunday."),
        ("first_cell", "day"),
        ("cell", "note"),
        ("first_cell", "Monday"),
        ("cell", "a | b"),
        ("first_cell", ""),
        ("cell", "Monday"),
    ]
    assert "Sunday" not in document.prose
    assert len(document.prose) == len(document.text)


@pytest.mark.parametrize(
    ("source", "phrase", "expected"),
    [
        ("a **b c** d", "b c", "a <mark>**b c**</mark> d"),
        ("a **b c** d", "c d", "a **b <mark>c</mark>**<mark> d</mark>"),
        ("a ***b*** d", "a b", "<mark>a ***b***</mark> d"),
        ("[a b](a) a", "b a", "[a <mark>b</mark>](a)<mark> a</mark>"),
        ("see [a](b.c).", "see a", "<mark>see [a](b.c)</mark>."),
        ("a `b c` d", "a b", "<mark>a `b c`</mark> d"),
        ("a [b c]\n\n[b c]: d", "a b", "<mark>a [b c]</mark>\n\n[b c]: d"),
        ("a <http://b.c> d", "a http", "<mark>a <http://b.c></mark> d"),
        ("R&amp;D", "R&", "<mark>R&amp;</mark>D"),
        ("> a\r\n> b", "a b", "> <mark>a\r\n> b</mark>"),
        ("1. 1", "- 1", "1. <mark>1</mark>"),
        ("a|a\n-|-\nb|c \\| d", "| d", "a|a\n-|-\nb|c <mark>\\| d</mark>"),
    ],
)
def test_marks_nest_with_the_markup(load, source, phrase, expected):
    assert to_markdown(load("a.md", source, phrase)) == expected


def test_text_that_is_not_markdown_makes_no_tags_or_links(load):
    document = load("a.txt", "R&D <script>x</script> ![a](http://b/c) if 1 < 2", "R&D <script>")
    html = MarkdownIt().render(to_markdown(document))
    assert re.findall(r"<(\w+)", html) == ["p", "mark"]
    assert "R&amp;D &lt;script&gt;" in html


def read_markdown(source):
    with mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(source.encode()))):
        [document] = read("-", format="markdown")
    return document


PIECES = [
    *["a", "b c", " ", "\n", "\n\n", "\r\n", "\t", "    ", "\xa0", "\x0c", "é", "*", "**", "_"],
    *["~~", "`", "```", "[", "]", "](a)", "(", ")", "![", "<a>", "<br>", "<http://a.b>", "\\"],
    *["&amp;", "&", "> ", "- ", "1. ", "# ", "|", "\n-|-\n", "\n===\n", "\n\n[a]: b\n", "[a]"],
]
QUICK = settings(
    max_examples=400,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@QUICK
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_word_is_traced_to_itself(source):
    document = read_markdown(source)
    for letter in re.finditer("[bcé]", document.prose):
        document.highlights = [Highlight(*letter.span(), 0.5, 0)]
        given_back, [(start, end, *_)] = document.in_source()
        assert given_back == source
        assert letter[0] in source[start:end]
        assert re.sub("</?mark>", "", to_markdown(document)) == source


INLINES = ["ab", "**cd ef**", "*g __h i__ j*", "[k *l* m](n)", "`o p`", "~~q r~~", "&lt;s", "t\nu"]


@QUICK
@given(st.lists(st.sampled_from(INLINES), min_size=1, max_size=6).map(" ".join), st.data())
def test_marks_change_nothing_else_in_the_rendering(source, data):
    document = read_markdown(source)
    words = list(re.finditer(r"\S+", document.text))
    first, last = sorted(data.draw(st.integers(0, len(words) - 1)) for _ in range(2))
    document.highlights = [Highlight(words[first].start(), words[last].end(), 0.5, 0)]
    parser = MarkdownIt().enable("strikethrough")
    marked = parser.render(to_markdown(document))
    assert "<mark>" in marked
    assert re.sub("</?mark>", "", marked) == parser.render(source)
    opened = []
    for slash, tag in re.findall(r"<(/?)(\w+)", marked):
        if slash:
            assert opened.pop() == tag
        else:
            opened.append(tag)
