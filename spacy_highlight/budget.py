"""How much may be highlighted."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

DEFAULT_RATIO = 0.2


@dataclass(frozen=True)
class Budget:
    """Upper limits, of which the tightest wins."""

    max_words: int | None = None
    max_highlights: int | None = None
    ratio: float | None = None

    def __post_init__(self) -> None:
        for name in ("max_words", "max_highlights"):
            value = getattr(self, name)
            is_count = isinstance(value, Integral) and not isinstance(value, bool)
            if value is not None and not (is_count and value >= 1):
                raise ValueError(f"{name} must be a whole number of at least 1, got {value!r}.")
        is_number = isinstance(self.ratio, Real) and not isinstance(self.ratio, bool)
        if self.ratio is not None and not (is_number and 0 < self.ratio <= 1):
            raise ValueError(
                f"ratio must be above 0 and at most 1, got {self.ratio!r}. "
                "For 20% of the text, use 0.2."
            )

    @property
    def is_default(self) -> bool:
        return self == Budget()

    def words(self, n_words: int, best_length: int) -> int:
        """The limit for a text of `n_words`, whose best segment has `best_length` words."""
        if self.is_default:
            return max(math.floor(DEFAULT_RATIO * n_words), best_length)
        share = math.floor(round((self.ratio or 1) * n_words, 6))
        return min(share, self.max_words or share) if self.ratio else self.max_words or 1 << 62
