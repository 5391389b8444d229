"""Fuzzy sets, and families of them laid out from their peaks."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

Slope = tuple[float, float]

_DEFAULT_NAMES = ("VeryLow", "Low", "Medium", "High", "VeryHigh")


class FuzzySet(NamedTuple):
    """A trapezoid: 0 up to `start`, 1 from `top_start` to `top_end`, and 0 from `end`."""

    name: str
    start: float
    top_start: float
    top_end: float
    end: float


def even_peaks(low: float, high: float) -> dict[str, float]:
    return {name: low + (high - low) * place / 4 for place, name in enumerate(_DEFAULT_NAMES)}


def slopes_between(peaks: Mapping[str, float]) -> list[Slope]:
    """One set falls and the next rises over the middle half of the gap between their peaks."""
    gaps = pairwise(peaks.values())
    return [(low + (high - low) / 4, high - (high - low) / 4) for low, high in gaps]


def covering_sets(
    names: Sequence[str], slopes: Sequence[Slope], low: float, high: float
) -> tuple[FuzzySet, ...]:
    """For an input: the outer sets stay at 1 to the ends of its range."""
    edges = pairwise([(low, low), *slopes, (high, high)])
    return tuple(FuzzySet(name, *up, *down) for name, (up, down) in zip(names, edges, strict=True))


def symmetric_sets(peaks: Mapping[str, float]) -> tuple[FuzzySet, ...]:
    """For an action: each centroid is its peak. The nearer neighbour decides the width."""
    sets = []
    for name, peak in peaks.items():
        quarter = min(abs(other - peak) for other in peaks.values() if other != peak) / 4
        sets.append(FuzzySet(name, *(peak + quarter * count for count in (-3, -1, 1, 3))))
    return tuple(sets)
