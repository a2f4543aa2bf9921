"""Errors and progress, on standard error."""

import sys
import threading
import time

from ..pages.terminal import escape_controls
from .arguments import PROGRAM

_SECONDS_BETWEEN_REPORTS = 10


class Console:
    """While open, it repeats `status` at intervals, so that long work never looks stuck."""

    def __init__(self) -> None:
        self.status = ""
        self.n_errors = 0
        self._closed = threading.Event()

    def __enter__(self) -> "Console":
        threading.Thread(target=self._report_progress, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()

    def say(self, message: object) -> None:
        sys.stderr.write(f"{PROGRAM}: {escape_controls(str(message))}\n")

    def error(self, message: object) -> None:
        self.n_errors += 1
        self.say(message)

    def _report_progress(self) -> None:
        start = time.monotonic()
        while not self._closed.wait(_SECONDS_BETWEEN_REPORTS):
            if status := self.status:
                self.say(f"{status} ({time.monotonic() - start:.0f} s)")
