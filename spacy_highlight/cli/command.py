"""Reads, highlights and writes, one document at a time."""

import logging
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ..files import (
    STDIN,
    Document,
    DocumentHighlighter,
    InputError,
    SettingsError,
    find_files,
    read,
)
from ..files.language import check_english
from ..pages.output import STDOUT, open_output
from .arguments import parse_arguments
from .console import Console
from .writing import write

_LONG_TEXT_CHARACTERS = 200_000


class _NothingToWrite(Exception):
    """Every input failed, so an earlier output must stay as it is."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    args = parse_arguments(argv)
    with Console() as console:
        try:
            if args.ray:
                _run_on_ray(args, console)
            else:
                _run(args, console)
        except _NothingToWrite:
            pass
        except SettingsError as error:
            console.say(error)
            return 2
        except BrokenPipeError:
            # The reader, such as `head`, has enough. Python must not flush to it again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except (InputError, OSError) as error:
            console.error(error)
        except KeyboardInterrupt:
            return 130
        return 1 if console.n_errors else 0


def _run(args: Namespace, console: Console) -> None:
    if args.format == "pdf" and args.output == STDOUT and sys.stdout.isatty():
        raise SettingsError("a terminal cannot show a PDF; add --output marked.pdf")
    paths = []
    for path in args.files:
        try:
            paths += find_files(path)
        except InputError as error:
            console.error(error)
    with open_output(args.output, inputs=paths) as stream:
        documents = _highlight(_read(paths, args, console), args, console)
        if first := next(documents, None):
            write(chain([first], documents), stream, args)
        elif console.n_errors:
            raise _NothingToWrite


def _read(paths: list[str], args: Namespace, console: Console) -> Iterator[Document]:
    options = {"format": args.input_format, "encoding": args.encoding}
    for path in paths:
        console.status = "" if path == STDIN else f"reading {path}"
        for result in read(path, text_field=args.text_field, **options):
            if isinstance(result, InputError):
                console.error(result)
                continue
            try:
                if not args.any_language:
                    check_english(result.prose)
            except InputError as error:
                console.error(f"{result.name}: {error}")
            else:
                yield result


def _highlight(
    documents: Iterable[Document], args: Namespace, console: Console
) -> Iterator[Document]:
    highlighter = DocumentHighlighter(
        model=args.model,
        gpu_id=args.gpu_id,
        max_words=args.max_words,
        max_highlights=args.max_highlights,
        ratio=args.ratio,
        query=args.query,
    )
    groups = [list(documents)] if args.together else ([document] for document in documents)
    for n_done, group in enumerate(filter(None, groups)):
        name = group[0].name if len(group) == 1 else f"{len(group):,} documents"
        console.status = f"{n_done:,} done, " * (n_done > 0) + f"highlighting {name}"
        n_characters = sum(len(document.text) for document in group)
        if n_characters >= _LONG_TEXT_CHARACTERS:
            console.say(f"{console.status}, {n_characters:,} characters")
        highlighter(group)
        # Writing can wait on a pager, whose screen progress lines would spoil.
        console.status = ""
        yield from group


def _run_on_ray(args: Namespace, console: Console) -> None:
    try:
        from ..distributed import Counts, highlight_corpus
    except ImportError as error:
        raise SettingsError(str(error)) from error

    logging.getLogger("ray.data").setLevel(logging.ERROR)

    def show(counts: Counts) -> None:
        console.status = f"{counts.n_records:,} records done"

    console.status = "starting the workers"
    counts = highlight_corpus(
        args.files,
        args.output,
        max_words=args.max_words,
        max_highlights=args.max_highlights,
        ratio=args.ratio,
        query=args.query,
        model=args.model,
        text_field=args.text_field,
        encoding=args.encoding,
        any_language=args.any_language,
        use_gpu=args.gpu_id is not None,
        on_progress=show,
    )
    if counts.n_errors:
        console.error(
            f"{counts.n_errors:,} of {counts.n_records:,} records failed; see their `error` field"
        )
