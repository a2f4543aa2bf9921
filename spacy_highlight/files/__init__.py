"""Files in: each reader turns one kind of file into documents of plain prose."""

from .document import MAX_CHARACTERS, Document, Highlight, InputError
from .highlighter import DocumentHighlighter, SettingsError
from .inputs import FORMATS, STDIN, find_files, format_of, read

__all__ = [
    "FORMATS",
    "MAX_CHARACTERS",
    "STDIN",
    "Document",
    "DocumentHighlighter",
    "Highlight",
    "InputError",
    "SettingsError",
    "find_files",
    "format_of",
    "read",
]
