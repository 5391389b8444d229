"""What a `see` message says of an object: coarse figures, within a cone or close by."""

import math
from decimal import Context, Decimal, localcontext
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glassbot.core.angles import angle_of, wrap
from glassbot.core.arrays import Doubles, Record
from glassbot.core.jit import jitable
from glassbot.worlds.soccer.bodies import length
from glassbot.worlds.soccer.motion import HALF_LENGTH, HALF_WIDTH

# The server's normal view.
VIEW_ANGLE = 120.0
CYCLES_BETWEEN_SEES = 2

RANGE = 2 * length(HALF_LENGTH, HALF_WIDTH)
_FELT_WITHIN = 3.0
# So fine that the reported distance changes at most once within a cell.
_CELLS_IN_A_METRE = 32


class Sighting(NamedTuple):
    distance: float
    """The true one. `reported` coarsens it."""
    bearing: float
    named: bool
    """It is in the cone, so the message says which object it is."""
    noticed: bool
    """It is named, or so near that the message gives at least its kind."""


class DistanceScale(NamedTuple):
    """The server rounds a distance's logarithm, and then the result to 0.1 m: here as a table."""

    marks: Doubles
    """The distances that can be reported, rising."""
    limits: Doubles
    """For each mark, the true distance at which the next one takes over."""
    first_marks: NDArray[np.uint16]
    """For each cell of true distances, the mark at its start."""


def _distance_scale(step: Decimal) -> DistanceScale:
    limits: dict[float, float] = {}
    # Decimal arithmetic, unlike the C library's exp, is the same everywhere.
    with localcontext(Context()):
        factor, half_factor, distance = step.exp(), (step / 2).exp(), Decimal(-4).exp()
        while distance < 2 * RANGE:
            limits[float(round(distance, 1))] = float(distance * half_factor) - 1e-10
            distance *= factor
    ends = np.array(list(limits.values()))
    cells = np.arange(RANGE * _CELLS_IN_A_METRE + 1) / _CELLS_IN_A_METRE
    first_marks = np.searchsorted(ends, cells, side="right").astype(np.uint16)
    return DistanceScale(np.array(list(limits)), ends, first_marks)


FOR_BODIES = _distance_scale(Decimal("0.1"))
FOR_LANDMARKS = _distance_scale(Decimal("0.01"))


@jitable
def sight(viewer: Record, lane: int, x: float, y: float, view_angle: float) -> Sighting:
    dx, dy = x - viewer.x[lane], y - viewer.y[lane]
    distance, bearing = length(dx, dy), wrap(angle_of(dx, dy) - viewer.facing[lane])
    named = (abs(bearing) < view_angle / 2) & (distance < RANGE)
    return Sighting(distance, np.rint(bearing), named, named | (distance <= _FELT_WITHIN))


@jitable
def reported(distance: float, scale: DistanceScale) -> float:
    """The distance that the server reports for a true one within its range. NaN stays NaN."""
    in_range = distance < RANGE
    mark = scale.first_marks[np.uint32((distance if in_range else 0.0) * _CELLS_IN_A_METRE)]
    value: float = scale.marks[mark + np.uint32(distance >= scale.limits[mark])]
    return value if in_range else math.nan
