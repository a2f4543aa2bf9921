"""The error for an optional dependency that is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import inside the block into one that gives the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ImportError(
            f"{feature} needs the {extra} extra ({error.name} is missing). "
            f'In the spacy-highlight checkout, run: pip install ".[{extra}]"'
        ) from error
