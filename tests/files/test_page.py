import shutil
from html import escape
from pathlib import Path

import pytest
import spacy
from playwright.sync_api import sync_playwright

from spacy_highlight import render
from spacy_highlight.pages.html import to_html

NLP = spacy.blank("en")
PHRASES = [
    "The fields will become a salt marsh",
    "Work on the earth bank",
    "140 homes were flooded",
]


def make_doc(text, *phrases, first_rank=0):
    """A Doc with these phrases highlighted, best first."""
    doc = NLP(text)
    found = sorted((text.index(p), len(p), rank) for rank, p in enumerate(phrases, first_rank))
    doc.spans["highlights"] = [doc.char_span(start, start + n) for start, n, _ in found]
    doc.spans["highlights"].attrs["ranks"] = [rank for *_, rank in found]
    return doc


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        arguments = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=path, args=arguments)


@pytest.fixture
def show(browser, save):
    """Open a page. It must raise no error and request nothing but itself."""
    context = browser.new_context(offline=True, viewport={"width": 900, "height": 500})
    faults = []

    def show(html):
        url = Path(save("page.html", html)).resolve().as_uri()
        page = context.new_page()
        page.on("request", lambda request: request.url == url or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(url)
        return page

    yield show
    context.close()
    assert not faults


def opacities(page):
    colours = page.eval_on_selector_all(
        "mark", "marks => marks.map(mark => getComputedStyle(mark).backgroundColor)"
    )
    return [float(colour.rstrip(")").split(",")[3]) for colour in colours]


def test_markup_in_text_query_and_title_stays_text(show):
    text = 'A <b> tag, R&D, "$title" {text} or </script><img src=x><br> is typed.'
    docs = [make_doc(text, text), make_doc(text)]
    for doc in docs:
        doc.user_data["title"] = text
    page = show(render(docs, title=text, query=text))
    assert page.title() == text
    for selector in "h1", "h2", "#query", "mark", "#list a", "article p":
        assert set(page.locator(selector).all_text_contents()) == {text}
    assert page.locator("b, img, br").count() == 0


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_spacing_and_paragraphs_are_the_inputs_own(show, line_end):
    text = "It snowed.  Twice.\n\nIt didn't rain (yet).\nMore\tsoon.".replace("\n", line_end)
    page = show(render(make_doc(text, "didn't rain")))
    assert page.locator("article p").all_inner_texts() == [
        "It snowed.  Twice.",
        "It didn't rain (yet).\nMore\tsoon.",
    ]


def test_slider_drops_the_weakest_first(show, story):
    page = show(render(make_doc(story, *PHRASES)))
    best, third, second = opacities(page)
    assert best > second > third > 0
    page.get_by_role("slider").press("ArrowLeft")
    assert opacities(page) == [best, 0, second]
    assert page.inner_text("#count").startswith("2 of 3")
    page.get_by_role("button", name="Highlights only").click()
    assert page.get_by_role("link").all_inner_texts() == PHRASES[:2]


def test_list_and_keys_lead_to_the_highlights(show, story):
    page = show(render(make_doc(story, *PHRASES)))
    page.keyboard.press("o")
    assert not page.locator("article").is_visible()
    page.get_by_role("link", name=PHRASES[1]).press("Enter")
    focused = page.locator("mark:focus")
    assert focused.inner_text() == PHRASES[1]
    assert 0 < focused.bounding_box()["y"] < 500
    page.keyboard.press("p")
    assert focused.inner_text() == PHRASES[2]
    page.keyboard.press("n")
    assert focused.inner_text() == PHRASES[1]


def test_strip_shows_where_a_highlight_lies_and_goes_there(show, story):
    page = show(render(make_doc(story * 5 + "The end is here." + story * 5, "The end is here")))
    tick = page.locator("#strip [data-order][style*=top]")
    assert tick.bounding_box()["y"] == pytest.approx(250, abs=15)
    tick.click()
    assert 0 < page.locator("mark").bounding_box()["y"] < 500


def test_phone_dark_and_print(show, story):
    page = show(render(make_doc(story + "x" * 500, *PHRASES)))
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    ink = "getComputedStyle(document.body).color"
    on_white = page.evaluate(ink)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(ink) != on_white
    page.emulate_media(media="print")
    assert page.evaluate(ink) == on_white
    assert not page.get_by_role("slider").is_visible()


def test_documents_with_one_budget_stand_under_one_list(show):
    docs = [make_doc("Rents rose.", "Rents", first_rank=1), make_doc("Fees fell.", "Fees")]
    page = show(render(docs))
    assert page.get_by_role("link").all_inner_texts() == ["Rents", "Fees"]
    assert page.locator("article:visible").count() == 2
    page.get_by_role("slider").press("Home")
    assert page.get_by_role("link").all_inner_texts() == ["Fees"]


def test_structure_is_shown(show, load):
    source = "# Plan\n\n- Buy *it*\n\n```\n<x>\n```\n\na|b\n-|-\nc|d"
    page = show(to_html([load("a.md", source, "Buy it")]))
    shown = {tag: page.locator(f"article {tag}").all_inner_texts() for tag in ("h3", "li", "pre")}
    assert shown == {"h3": ["Plan"], "li": ["Buy it"], "pre": ["<x>"]}
    assert page.locator("tr").all_inner_texts() == ["a\tb", "c\td"]


def test_page_without_highlights_has_no_controls(show):
    assert not show(render(make_doc(""))).get_by_role("slider").is_visible()


def test_notebook_shows_a_working_page(show, story):
    html = render(make_doc(story, *PHRASES))
    assert escape(html) in html._repr_html_()
    frame = show("<!doctype html>" + html._repr_html_()).frame_locator("iframe")
    frame.get_by_role("button").click()
    frame.get_by_role("link", name=PHRASES[1]).click()
    assert frame.locator("mark:focus").inner_text() == PHRASES[1]


def test_span_over_two_paragraphs_is_marked_in_both():
    html = render(make_doc("One two\n\nthree four", "two\n\nthree"))
    assert (html.count("<mark"), html.count('id="h0"')) == (2, 1)


def test_wrong_argument_says_what_to_pass():
    with pytest.raises(ValueError, match="subsentence_highlighter"):
        render(NLP("Not processed."))
    with pytest.raises(TypeError, match=r"nlp\(text\)"):
        render("Not a Doc.")
    with pytest.raises(ValueError, match="overlap"):
        render(make_doc("One two three", "One two", "two three"))
