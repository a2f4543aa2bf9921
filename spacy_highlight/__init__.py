"""Sub-sentence summary highlights for spaCy."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .pages import render

__version__ = "0.1.0"
__all__ = ["__version__", "render"]


def __getattr__(name: str) -> Any:
    # Every spacy.blank() and `spacy-highlight --help` imports this module, so it loads nothing.
    if name == "render":
        from .pages import render

        return render
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
