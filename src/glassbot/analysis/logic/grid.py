"""The values that a reading can take: whole numbers, or single-precision ones."""

import math
from fractions import Fraction

import numpy as np

_UP, _DOWN = np.float32(np.inf), np.float32(-np.inf)


def exact(value: float) -> float:
    """The single-precision number that compiled code holds for a constant."""
    return float(np.float32(value))


def floor(value: float | Fraction, integer: bool, inclusive: bool = True) -> float:
    """The largest reading up to `value`, or else the largest below it."""
    if integer:
        return math.floor(value) if inclusive else math.ceil(value) - 1
    nearest = np.float32(float(value))
    fits = float(nearest) <= value if inclusive else float(nearest) < value
    return float(nearest if fits else np.nextafter(nearest, _DOWN))


def ceiling(value: float | Fraction, integer: bool) -> float:
    return -floor(-value, integer)


def reach(margin: float) -> tuple[Fraction, bool]:
    """Up to where a difference is rounded to at most `margin`, and whether that end is included."""
    if not margin:
        return Fraction(0), True
    held = np.float32(margin)
    halfway = (Fraction(float(held)) + Fraction(float(np.nextafter(held, _UP)))) / 2
    # A tie is rounded to the even neighbour.
    return halfway, int(held.view(np.uint32)) % 2 == 0
