"""Highlights a JSONL or Parquet corpus on Ray Data."""

from ..files.extras import needs_extra

with needs_extra("ray", "Highlighting on Ray"):
    from .cluster import local_ray
    from .corpus import Counts, highlight_corpus

__all__ = ["Counts", "highlight_corpus", "local_ray"]
