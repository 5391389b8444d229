"""Comparing two methods that ran on the same seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glassbot.analysis.statistics import estimate_mean
from glassbot.core.arrays import Doubles

ALPHA = 0.05

# Differences that are equal but for rounding must tie.
_SIGNIFICANT_DIGITS = 12
_MOST_PAIRS_FOR_ALL_SIGNS = 16


class Comparison(NamedTuple):
    difference: float
    """The mean less the control's, with the bounds of its 95% interval."""
    difference_low: float | None
    difference_high: float | None
    a12: float
    """Vargha and Delaney's A: the chance that a sample is above one of the control's."""
    p: float
    """Of Wilcoxon's signed-rank test, two-sided."""


def compare(samples: Doubles, control: Doubles) -> Comparison:
    """The samples are paired: those in the same place share a seed."""
    from scipy import stats

    wins = stats.mannwhitneyu(samples, control, method="asymptotic").statistic
    differences = samples - control
    a12 = float(wins) / len(samples) ** 2
    return Comparison(*estimate_mean(differences), a12, _signed_rank_test(differences))


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false alarm among them all is at most the level."""
    order, corrected = np.argsort(p_values, kind="stable"), np.empty(len(p_values))
    scaled = np.take(p_values, order) * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(value) for value in corrected]


def _signed_rank_test(differences: Doubles) -> float:
    from scipy import stats

    rounded = np.array([float(f"{item:.{_SIGNIFICANT_DIGITS}g}") for item in differences if item])
    if len(rounded) > _MOST_PAIRS_FOR_ALL_SIGNS:
        return float(stats.wilcoxon(rounded).pvalue)
    # Where few differences tie, SciPy tries the signs one by one, which takes seconds for a test.
    ranks = stats.rankdata(abs(rounded))
    signs = 1 - 2 * (np.arange(2 ** len(ranks))[:, None] >> np.arange(len(ranks)) & 1)
    return float(np.mean(abs(signs @ ranks) >= abs(np.sign(rounded) @ ranks)))
