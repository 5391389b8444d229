"""Bodies that end a cycle overlapping are pushed apart, and bounce back a little."""

from glassbot.core.angles import direction
from glassbot.core.arrays import Record, Records
from glassbot.core.jit import jitable
from glassbot.worlds.soccer.bodies import (
    BALL,
    BALL_RADIUS,
    FOR_CONTACT,
    PLAYER_RADIUS,
    draws,
    length,
    squared_distance,
)
from glassbot.worlds.soccer.lanes import padded

_PASSES = 10
_REBOUND = -0.1
_HAIR = 1e-10


@jitable
def collide(bodies: Records, lanes: int, cycle: int) -> None:
    overlaps = 0
    for first in range(len(bodies)):
        for second in range(first + 1, len(bodies)):
            one, other, contact = bodies[first], bodies[second], _contact_distance(first)
            for lane in range(padded(lanes)):
                overlaps += squared_distance(one, other, lane) < contact * contact
    if overlaps:
        for lane in range(lanes):
            _resolve(bodies, lane, cycle)


@jitable
def _contact_distance(first: int) -> float:
    """Between a body and any that comes after it."""
    return PLAYER_RADIUS + (BALL_RADIUS if first == BALL else PLAYER_RADIUS)


@jitable
def _resolve(bodies: Records, lane: int, cycle: int) -> None:
    passes = 0
    while passes < _PASSES and _propose_places(bodies, lane, cycle):
        passes += 1
        for number in range(len(bodies)):
            _take_mean_proposal(bodies[number], lane)
    if passes:
        for number in range(len(bodies)):
            body = bodies[number]
            if body.collided[lane]:
                body.vx[lane] *= _REBOUND
                body.vy[lane] *= _REBOUND
                body.collided[lane] = False


@jitable
def _propose_places(bodies: Records, lane: int, cycle: int) -> bool:
    """Let each overlapping pair propose places that part it. Return whether there was one."""
    found = False
    for first in range(len(bodies)):
        for second in range(first + 1, len(bodies)):
            one, other, contact = bodies[first], bodies[second], _contact_distance(first)
            if squared_distance(one, other, lane) < contact * contact:
                _part(one, other, contact, lane, cycle)
                found = True
    return found


@jitable
def _part(one: Record, other: Record, contact: float, lane: int, cycle: int) -> None:
    middle_x, middle_y = (one.x[lane] + other.x[lane]) / 2, (one.y[lane] + other.y[lane]) / 2
    dx, dy = one.x[lane] - middle_x, one.y[lane] - middle_y
    if length(dx, dy) < _HAIR:
        dx, dy = direction(360 * draws(other, lane, cycle, FOR_CONTACT)[1])
    stretch = (contact / 2 + _HAIR) / length(dx, dy)
    _propose(one, lane, middle_x + dx * stretch, middle_y + dy * stretch)
    _propose(other, lane, middle_x - dx * stretch, middle_y - dy * stretch)


@jitable
def _propose(body: Record, lane: int, x: float, y: float) -> None:
    body.proposed_x[lane] += x
    body.proposed_y[lane] += y
    body.overlaps[lane] += 1


@jitable
def _take_mean_proposal(body: Record, lane: int) -> None:
    if body.overlaps[lane]:
        body.x[lane] = body.proposed_x[lane] / body.overlaps[lane]
        body.y[lane] = body.proposed_y[lane] / body.overlaps[lane]
        body.proposed_x[lane] = body.proposed_y[lane] = 0.0
        body.overlaps[lane] = 0
        body.collided[lane] = True
