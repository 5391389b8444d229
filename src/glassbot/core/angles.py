"""Trigonometry in degrees. Unlike the C library's, it vectorizes and is the same on every CPU."""

import math

import numpy as np

from glassbot.core.jit import jitable

# Taylor series, highest power first. Within 45 degrees of zero their error is under 1e-11.
_SINE = tuple((-1) ** power / math.factorial(2 * power + 1) for power in range(5, -1, -1))
_COSINE = tuple((-1) ** power / math.factorial(2 * power) for power in range(6, -1, -1))
# Within 22.5 degrees of zero its error is under 1e-11 too.
_ARCTANGENT = tuple((-1) ** power / (2 * power + 1) for power in range(12, -1, -1))
_TANGENT_OF_22_5 = math.sqrt(2) - 1


@jitable
def polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = coefficients[0]
    for place in range(1, len(coefficients)):
        total = total * x + coefficients[place]
    return total


@jitable
def direction(degrees: float) -> tuple[float, float]:
    """The cosine and the sine of an angle."""
    quarters = np.rint(degrees * (1 / 90))
    rest = (degrees - 90 * quarters) * (math.pi / 180)
    cosine, sine = polynomial(_COSINE, rest * rest), rest * polynomial(_SINE, rest * rest)
    quadrant = np.int32(quarters)
    if quadrant & 1:
        cosine, sine = -sine, cosine
    return (-cosine, -sine) if quadrant & 2 else (cosine, sine)


@jitable
def angle_of(x: float, y: float) -> float:
    """The angle of a vector, from −180 to 180. That of the zero vector is 0."""
    short, long = min(abs(x), abs(y)), max(abs(x), abs(y))
    near_diagonal = short > _TANGENT_OF_22_5 * long
    rise, run = (short - long, short + long) if near_diagonal else (short, long)
    slope = rise / (run if run > 0 else 1.0)
    degrees = slope * polynomial(_ARCTANGENT, slope * slope) * (180 / math.pi)
    degrees = degrees + 45 if near_diagonal else degrees
    degrees = 90 - degrees if abs(y) > abs(x) else degrees
    degrees = 180 - degrees if x < 0 else degrees
    return -degrees if y < 0 else degrees


@jitable
def wrap(degrees: float) -> float:
    """The same angle, from −180 to 180."""
    return float(degrees - 360 * np.rint(degrees * (1 / 360)))
