"""Writes a file whole or not at all, and never over an input."""

import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..files import STDIN, SettingsError

STDOUT = "-"


@contextmanager
def open_output(path: str, *, inputs: Iterable[str]) -> Iterator[IO[bytes]]:
    """A stream whose bytes appear at `path` when the block ends without an exception."""
    if path == STDOUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if os.path.exists(path) and not os.path.isfile(path):
        # A device or a named pipe must be written to, not replaced.
        with open(path, "wb") as device:
            yield device
        return
    _refuse_inputs(path, inputs)
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise SettingsError(f"cannot write {path}: the folder {target.parent} does not exist")
    # This file has no name, so even a killed process leaves nothing behind.
    with tempfile.TemporaryFile(dir=target.parent) as spool:
        yield spool
        spool.seek(0)
        _replace(target, spool)


def _refuse_inputs(path: str, inputs: Iterable[str]) -> None:
    for name in inputs:
        with suppress(OSError):
            source = os.fstat(sys.stdin.fileno()) if name == STDIN else os.stat(name)
            if os.path.samestat(source, os.stat(path)):
                raise SettingsError(f"the output {path} is also an input; choose another path")


def _replace(target: Path, content: IO[bytes]) -> None:
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with open(partial, "xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, partial)
            shutil.copyfileobj(content, file)
        os.replace(partial, target)
    finally:
        partial.unlink(missing_ok=True)
