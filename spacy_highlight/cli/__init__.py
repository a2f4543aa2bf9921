"""The `spacy-highlight` command."""

from .command import main

__all__ = ["main"]
