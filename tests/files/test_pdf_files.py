import io
from pathlib import Path

import pypdf
import pypdfium2
import pytest
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas

from spacy_highlight.pages.pdf import to_pdf

STYLES = getSampleStyleSheet()


def typeset(flowables, *, n_columns=1):
    """Small pages with a running head and page numbers."""

    def decorate(canvas, document):
        canvas.drawString(40, 275, "The Coast Gazette")
        canvas.drawString(200, 15, str(document.page))

    width = 360 / n_columns
    frames = [platypus.Frame(30 + i * width, 35, width, 225) for i in range(n_columns)]
    stream = io.BytesIO()
    template = platypus.PageTemplate(frames=frames, onPage=decorate)
    platypus.BaseDocTemplate(stream, pagesize=(420, 300), pageTemplates=[template]).build(flowables)
    return stream.getvalue()


def print_lines(*lines, angle=0, **options):
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=(600, 600), **options)
    canvas.setPageRotation(angle)
    canvas.translate(300, 300)
    canvas.rotate(angle)
    for number, line in enumerate(lines):
        canvas.drawString(-250, 200 - 14 * number, line)
    canvas.showPage()
    canvas.save()
    return stream.getvalue()


def marked_text(pdf):
    """For each annotation, the text that is printed under its rectangles."""
    texts = []
    with pypdfium2.PdfDocument(pdf) as printed:
        for page, annotated in zip(printed, pypdf.PdfReader(io.BytesIO(pdf)).pages, strict=True):
            text_page = page.get_textpage()
            for reference in annotated.get("/Annots", []):
                annotation = reference.get_object()
                assert annotation["/Subtype"] == "/Highlight"
                points = annotation["/QuadPoints"]
                quads = [points[i : i + 8] for i in range(0, len(points), 8)]
                lines = [
                    text_page.get_text_bounded(q[0] + 1, q[5] + 2, q[2] - 1, q[1] - 2)
                    for q in quads
                ]
                texts.append(" ".join(line.strip() for line in lines))
    return texts


@pytest.mark.parametrize("n_columns", [1, 2])
@pytest.mark.parametrize(
    "style", [{"spaceAfter": 8}, {"firstLineIndent": 14, "alignment": 4}], ids=["gaps", "indents"]
)
def test_paragraphs_survive_lines_columns_and_pages(load, story, n_columns, style):
    title, *paragraphs = story.strip().split("\n\n")
    body = ParagraphStyle("body", **style)
    flowables = [platypus.Paragraph(title, STYLES["h2"])]
    flowables += [platypus.Paragraph(paragraph, body) for paragraph in paragraphs]
    document = load("a.pdf", typeset(flowables, n_columns=n_columns))
    assert document.text == story.strip()
    assert document.blocks[0].kind == "heading"


def test_items_and_cells_are_blocks(load, blocks_of):
    flowables = [
        platypus.Paragraph("These are the changes that the board agreed for next year."),
        platypus.Paragraph("Rents rise", bulletText="•"),
        platypus.Paragraph("fees fall", bulletText="•"),
        platypus.Table([["Main hall", "Shut until May"], ["Pool", "Open"]]),
    ]
    assert blocks_of(load("a.pdf", typeset(flowables)))[-6:] == [
        ("item", "- Rents rise"),
        ("item", "- fees fall"),
        ("first_cell", "Main hall"),
        ("cell", "Shut until May"),
        ("first_cell", "Pool"),
        ("cell", "Open"),
    ]


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_split_words_are_joined_and_marked_on_both_lines(load, angle):
    pdf = print_lines(
        "A well-known firm sent two inspec-",
        "tors, who found the well-",
        "known cracks in the first",
        "Beam of the bridge.",
        angle=angle,
    )
    document = load("a.pdf", pdf, "two inspectors")
    assert document.text == (
        "A well-known firm sent two inspectors, who found the well-known cracks in the first "
        "Beam of the bridge."
    )
    assert [text.replace("\x02", "-") for text in marked_text(to_pdf(document))] == [
        "two inspec- tors"
    ]


def test_a_highlight_goes_on_over_a_page_break(load):
    words = [f"word{number}" for number in range(200)]
    phrase = " ".join(words[20:190])
    document = load("a.pdf", typeset([platypus.Paragraph(" ".join(words))]), phrase)
    on_each_page = marked_text(to_pdf(document))
    assert len(on_each_page) == 2
    assert " ".join(on_each_page) == phrase


def test_command_marks_the_words_that_it_reports(run, save, story):
    paragraphs = [platypus.Paragraph(text, STYLES["BodyText"]) for text in story.split("\n\n")]
    original = typeset(paragraphs)
    save("a.pdf", original)
    assert run("a.pdf", "--output", "marked.pdf").status == 0
    expected = run("a.pdf", "--only").out.split()
    assert expected
    assert " ".join(marked_text(Path("marked.pdf").read_bytes())).split() == expected
    assert Path("a.pdf").read_bytes() == original
    before, after = (pypdf.PdfReader(name).pages for name in ("a.pdf", "marked.pdf"))
    assert [page.extract_text() for page in after] == [page.extract_text() for page in before]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(print_lines(), "may be a scan"), (print_lines("Hi", encrypt="key"), "password")],
    ids=["scan", "locked"],
)
def test_unreadable_pdf_is_reported(run, save, content, cause):
    result = run(save("a.pdf", content))
    assert result.status == 1
    assert cause in result.err
