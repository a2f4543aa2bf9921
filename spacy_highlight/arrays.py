"""Array types and small operations that the stages share."""

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
# Shape (n_spans, 2): the first position of each span, and the one after its last.
Bounds = NDArray[np.integer]


def running_total(values: NDArray) -> NDArray:
    """Sums of values[:i] for every i, from 0 to len(values)."""
    return np.concatenate([[0], np.cumsum(values)])


def span_sums(values: NDArray, spans: Bounds) -> NDArray:
    totals = running_total(values)
    return totals[spans[:, 1]] - totals[spans[:, 0]]


def bounds_from_starts(is_start: Bools) -> Bounds:
    edges = np.append(np.flatnonzero(is_start), len(is_start))
    return np.stack([edges[:-1], edges[1:]], axis=1)


def span_members(spans: Bounds) -> tuple[Ints, Ints]:
    """Every position of every span. RETURNS: The span's number, and the position."""
    lengths = spans[:, 1] - spans[:, 0]
    owner = np.repeat(np.arange(len(spans)), lengths)
    return owner, np.arange(len(owner)) + (spans[:, 0] - running_total(lengths)[:-1])[owner]


def rows_holding(parts: Bounds, spans: Bounds) -> Ints:
    """For each span, the row of the consecutive `parts` in which it starts."""
    return parts[:, 0].searchsorted(spans[:, 0], side="right") - 1


def overlaps(first: Bounds, second: Bounds) -> Bools:
    """RETURNS: Shape (len(first), len(second))."""
    return (first[:, :1] < second[:, 1]) & (second[:, 0] < first[:, 1:])


def next_true(mask: Bools) -> Ints:
    """For i from 0 to len(mask): the first true position at or after i, or len(mask)."""
    positions = np.append(np.where(mask, np.arange(len(mask)), len(mask)), len(mask))
    return np.minimum.accumulate(positions[::-1])[::-1]


def previous_true(mask: Bools) -> Ints:
    """For i from 0 to len(mask): the last true position before i, or -1."""
    return np.maximum.accumulate(np.append(-1, np.where(mask, np.arange(len(mask)), -1)))


def shifted(values: NDArray) -> NDArray:
    """The value before each position; zero for the first."""
    before = np.zeros_like(values)
    before[1:] = values[:-1]
    return before


def pack(is_break: Bools, limit: int) -> Bounds:
    """Cover all positions with long runs of at most `limit`, which start at breaks if they can."""
    last_break = previous_true(is_break)
    starts = np.zeros(len(is_break), dtype=bool)
    start = 0
    while start < len(is_break):
        starts[start] = True
        end = start + limit
        if end < len(is_break) and last_break[end + 1] > start:
            end = last_break[end + 1]
        start = end
    return bounds_from_starts(starts)


def unique_spans(spans: Bounds) -> Bounds:
    """Each span once, in text order."""
    keys = np.unique(spans[:, 0].astype(np.int64) << 32 | spans[:, 1])
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1)
