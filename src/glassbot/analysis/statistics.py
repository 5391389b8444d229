"""Means with 95% intervals."""

import math
from typing import NamedTuple

from scipy.special import betaincinv, stdtrit

from glassbot.core.arrays import Doubles

_TAIL = 0.025


class Estimate(NamedTuple):
    """A mean, and the bounds of its 95% interval. One sample gives no bounds."""

    mean: float
    low: float | None
    high: float | None


def estimate_mean(samples: Doubles, least: float = -math.inf, most: float = math.inf) -> Estimate:
    """Student's interval, cut off at the values that the quantity can take."""
    mean = float(samples.mean())
    if len(samples) < 2:
        return Estimate(mean, None, None)
    error = samples.std(ddof=1) / math.sqrt(len(samples))
    margin = float(stdtrit(len(samples) - 1, 1 - _TAIL) * error)
    return Estimate(mean, max(mean - margin, float(least)), min(mean + margin, float(most)))


def estimate_share(samples: Doubles) -> Estimate:
    """The Clopper-Pearson interval for zeros and ones, which stays open when all of them agree."""
    ones = round(samples.sum())
    zeros = len(samples) - ones
    if len(samples) < 2:
        return Estimate(float(ones), None, None)
    low = float(betaincinv(ones, zeros + 1, _TAIL)) if ones else 0.0
    high = float(betaincinv(ones + 1, zeros, 1 - _TAIL)) if zeros else 1.0
    return Estimate(ones / len(samples), low, high)
