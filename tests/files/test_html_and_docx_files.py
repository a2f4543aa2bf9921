import io
import sys

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from spacy_highlight.pages.markdown import to_markdown

PAGE = """<!doctype html><html><head><title>Site</title><style>p {}</style></head><body>
<nav><a href="/">Home</a> <a href="/news">News</a></nav>
<article>
<h1>Library extends its hours</h1>
<p>The library <b>will stay open</b> until <a href="/x">nine</a>
   on weekdays, after a survey of R&amp;D staff found that <code>most</code> come after work.</p>
<p hidden>Sign up for our letter.</p>
<script>track("reader")</script>
<ul><li>Fines are gone<ul><li>for children</li></ul></li><li><p>Cards are free</p></li></ul>
<pre><code>open(9)
close(21)</code></pre>
<table><tr><th>Day</th><th>Closes</th></tr><tr><td>Monday</td><td>at <b>nine</b></td></tr></table>
<p>The change starts in June.<br><br>It runs for a year.</p>
</article>
<footer>All rights reserved</footer></body></html>"""


def test_html_gives_its_main_content_in_blocks(load, blocks_of):
    assert blocks_of(load("page.html", PAGE)) == [
        ("heading", "Library extends its hours"),
        (
            "paragraph",
            "The library will stay open until nine on weekdays, "
            "after a survey of R&D staff found that most come after work.",
        ),
        ("item", "- Fines are gone"),
        ("item", "- for children"),
        ("item", "- Cards are free"),
        ("code", "open(9)\nclose(21)"),
        ("first_cell", "Day"),
        ("cell", "Closes"),
        ("first_cell", "Monday"),
        ("cell", "at nine"),
        ("paragraph", "The change starts in June."),
        ("paragraph", "It runs for a year."),
    ]


def test_short_html_fragment_keeps_its_structure(load):
    source = "<h1>Hours</h1><p>We open at nine.</p><pre><code>a = ```\nb</code></pre>"
    assert to_markdown(load("a.html", source, "at nine")) == (
        "## Hours\n\nWe open <mark>at nine</mark>.\n\n``````\na = ```\nb\n``````\n"
    )


def test_html_without_text_is_reported(run, save):
    result = run(save("app.html", "<html><body><script>start()</script></body></html>"))
    assert result.status == 1
    assert "app.html: the page has no main text" in result.err


def docx_bytes(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def test_docx_gives_blocks_in_reading_order(load, blocks_of):
    document = docx.Document()
    document.add_heading("Minutes")
    document.add_paragraph("The budget ").add_run("passed\tat last.").bold = True
    document.add_paragraph("")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Rent", "Up by a tenth"
    document.add_paragraph("Order chairs", style="List Bullet")
    document.add_paragraph("print(1)", style="macro")
    assert blocks_of(load("minutes.docx", docx_bytes(document))) == [
        ("heading", "Minutes"),
        ("paragraph", "The budget passed at last."),
        ("first_cell", "Rent"),
        ("cell", "Up by a tenth"),
        ("item", "- Order chairs"),
        ("code", "print(1)"),
    ]


def test_docx_reads_as_with_changes_accepted(load):
    document = docx.Document()
    control = f"""<w:sdt {nsdecls("w")}><w:sdtContent><w:p>
        <w:r><w:t xml:space="preserve">We will </w:t></w:r>
        <w:ins><w:r><w:t xml:space="preserve">not </w:t></w:r></w:ins>
        <w:del><w:r><w:delText>gladly </w:delText></w:r></w:del>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>ever </w:t></w:r>
        <w:hyperlink><w:r><w:t>sell.</w:t></w:r></w:hyperlink>
    </w:p></w:sdtContent></w:sdt>"""
    document.element.body.insert(0, parse_xml(control))
    assert load("offer.docx", docx_bytes(document)).text == "We will not sell."


@pytest.mark.parametrize(
    ("format", "library"), [("html", "trafilatura"), ("docx", "docx"), ("pdf", "pypdfium2")]
)
def test_missing_extra_gives_the_install_command(run, save, monkeypatch, format, library):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"spacy_highlight.files.{format}", raising=False)
    result = run(save(f"a.{format}", "x"))
    assert result.status == 1
    assert f"a.{format}: " in result.err
    assert 'pip install ".[files]"' in result.err
