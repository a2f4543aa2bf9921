"""The command's options."""

import argparse
import io
from collections.abc import Sequence
from pathlib import Path

from .. import __version__
from ..files import FORMATS, MAX_CHARACTERS, STDIN, format_of
from ..pages.output import STDOUT

PROGRAM = "spacy-highlight"

_OUTPUT_FORMATS = {
    ".html": "html",
    ".htm": "html",
    ".json": "json",
    ".jsonl": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".pdf": "pdf",
}
_DESCRIPTION = f"""\
Mark the parts of English text that sum it up.

Reads plain text, Markdown, JSONL, HTML, PDF and DOCX, up to {MAX_CHARACTERS:,}
characters per document."""
_EPILOG = """\
examples:
  spacy-highlight article.txt
  spacy-highlight article.txt --max-words 60 --only
  spacy-highlight report.docx --query "Who pays?" --output report.html
  spacy-highlight paper.pdf --output marked.pdf
  spacy-highlight news/ --together --max-words 100 --only
  spacy-highlight corpus.jsonl --text-field body --format json

exit status: 0 if all was done, 1 if some input was not, 2 for a wrong option"""


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _build_parser()
    args = parser.parse_args(argv)
    if args.ray:
        if args.format not in (None, "json") or args.input_format or args.only or args.together:
            parser.error("--ray does not go with --format, --input-format, --only or --together")
        if STDIN in args.files:
            parser.error("--ray reads files, not standard input")
        return args
    args.format = args.format or _OUTPUT_FORMATS.get(Path(args.output).suffix.lower(), "text")
    if args.only and args.format in ("json", "pdf"):
        parser.error(f"--only does not apply to {args.format} output")
    formats = [args.input_format or format_of(path) for path in args.files]
    if args.format == "pdf" and (formats != ["pdf"] or Path(args.files[0]).is_dir()):
        parser.error("PDF output adds marks to the input, which must be one PDF file")
    return args


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        usage="%(prog)s FILE... [options]",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a file, a folder, or - for standard input"
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")

    add = parser.add_argument_group(
        "what to mark", "The tightest limit wins. With none, 20% of the words are marked."
    ).add_argument
    add("--max-words", type=int, metavar="N", help="at most N words")
    add("--max-highlights", type=int, metavar="N", help="at most N highlights")
    add("--ratio", type=float, metavar="R", help="at most this share of the words, such as 0.1")
    add("--query", metavar="TEXT", help="prefer what answers this question")
    add("--together", action="store_true", help="one budget for all documents, nothing said twice")

    add = parser.add_argument_group("input").add_argument
    add("--input-format", choices=FORMATS, help="default: by the file's suffix, else text")
    add("--encoding", type=_encoding, default="utf-8", metavar="NAME", help="default: utf-8")
    add("--text-field", default="text", metavar="NAME", help="a record's text (default: text)")
    add("--any-language", action="store_true", help="accept text that does not look English")

    add = parser.add_argument_group("output").add_argument
    add(
        "--format",
        choices=["text", "html", "json", "markdown", "pdf"],
        help="default: by the suffix of --output, else text",
    )
    add("-o", "--output", default=STDOUT, metavar="PATH", help="default: standard output")
    add("--only", action="store_true", help="just the highlights, without the text around them")

    add = parser.add_argument_group("running").add_argument
    add("--model", metavar="PATH", help="a spaCy pipeline that you trained, by path or name")
    add("--gpu-id", type=int, metavar="N", help="run the model on this GPU")
    add("--ray", action="store_true", help="spread a JSONL or Parquet corpus over Ray workers")
    return parser


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown text encoding {name!r}") from None
    return name
