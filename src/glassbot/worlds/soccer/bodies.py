"""The ball and the players, and the noise in all that they do."""

import math

import numpy as np

from glassbot.core.angles import direction
from glassbot.core.arrays import Record
from glassbot.core.jit import jitable
from glassbot.core.random import subkey
from glassbot.worlds.soccer.lanes import page_type

BALL = 0
"""The ball's place among the bodies of a pitch. The players follow it."""
BALL_RADIUS = 0.085
PLAYER_RADIUS = 0.3

NO_COMMAND, DASH, TURN, KICK = range(4)

BODY = page_type(
    key=np.uint64,
    x=np.float64,
    y=np.float64,
    vx=np.float64,
    vy=np.float64,
    # Where it stood before the last cycle.
    from_x=np.float64,
    from_y=np.float64,
    # Working values within a cycle.
    ax=np.float64,
    ay=np.float64,
    near_post=np.int64,
    collided=np.int64,
    overlaps=np.int64,
    proposed_x=np.float64,
    proposed_y=np.float64,
    # Players only.
    facing=np.float64,
    stamina=np.float64,
    effort=np.float64,
    recovery=np.float64,
    capacity=np.float64,
    # The body command for the coming cycle. A turn's moment is its angle.
    command=np.int64,
    power=np.float64,
    angle=np.float64,
    # Whether its kick in the last cycle reached the ball.
    kicked=np.int64,
)

# What a body's draws are for. It has one pair of each in a cycle.
FOR_COMMAND, FOR_MOVEMENT, FOR_CONTACT, FOR_SEARCH, FOR_PLACING = range(5)
_PURPOSES = 5


@jitable
def draws(body: Record, lane: int, cycle: int, purpose: int) -> tuple[float, float]:
    """Two draws from [0, 1), cut to 31 bits so that every vector unit can convert them."""
    bits = subkey(body.key[lane], cycle * _PURPOSES + purpose)
    high, low = np.int32(bits >> np.uint64(33)), np.int32(bits & np.uint64(2**31 - 1))
    return np.float64(high) * 2.0**-31, np.float64(low) * 2.0**-31


@jitable
def scatter(draw: tuple[float, float], most: float) -> tuple[float, float]:
    """A vector of uniform direction, and of uniform length up to `most`."""
    cosine, sine = direction(360 * draw[0])
    return most * draw[1] * cosine, most * draw[1] * sine


@jitable
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@jitable
def squared_distance(one: Record, other: Record, lane: int) -> float:
    dx: float = one.x[lane] - other.x[lane]
    dy: float = one.y[lane] - other.y[lane]
    return dx * dx + dy * dy


@jitable
def place(body: Record, lane: int, x: float, y: float) -> None:
    """Put a body at rest, facing the right goal line."""
    body.x[lane], body.y[lane] = x, y
    body.vx[lane] = body.vy[lane] = body.facing[lane] = 0.0
