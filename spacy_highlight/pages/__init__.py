"""Pages out: each writer turns highlighted documents into one output format."""

from .html import render

__all__ = ["render"]
