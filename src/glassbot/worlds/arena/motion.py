"""Commands, driving, crashes and gate passes."""

import numpy as np

from glassbot.core.angles import direction, wrap
from glassbot.core.arrays import Bools, Doubles, Ints, Singles, unsigned
from glassbot.core.jit import jitable, kernel
from glassbot.core.random import subkey, uniform
from glassbot.worlds.arena.geometry import (
    ONE,
    ZERO,
    Single,
    distance_to_border,
    squared_distance_to_wall,
)
from glassbot.worlds.arena.jasmine import IDLE, MOVE, STRIDE, SWING, TURN_LEFT, TURN_RIGHT
from glassbot.worlds.arena.state import IN_THE_OPEN, ArenaRobots, ArenaState
from glassbot.worlds.arena.survey import survey

COUNTERS = ("cycles", "distance", "moving", "collisions", "gate_passes")
"""`moving` is no sum: it is 1 if the robot spent the last cycle on a Move, and otherwise 0."""
_CYCLES, _DISTANCE, _MOVING, _COLLISIONS, _GATE_PASSES = range(len(COUNTERS))

CRASH_TRIES = 8


@jitable
def everyone_is_due(state: ArenaState, due: Bools) -> bool:
    for robot in range(len(due)):
        due[robot] = True
    return True


@jitable
def act(state: ArenaState, due: Bools, actions: Ints, values: Singles) -> None:
    drive, turn = state.robots.drive, state.robots.turn
    for robot in range(len(drive)):
        action, value = actions[0, robot], values[0, robot]
        kept_drive, kept_turn = (drive[robot], turn[robot]) if action == IDLE else (ZERO, ZERO)
        drive[robot] = value if action == MOVE else kept_drive
        turn[robot] = (
            value if action == TURN_LEFT else -value if action == TURN_RIGHT else kept_turn
        )


@jitable
def advance(state: ArenaState, counters: Doubles) -> None:
    _turn(state.robots)
    _drive_in_the_open(state)
    _count(state.robots.stride, counters)
    for robot in range(len(state.first_link)):
        if (state.first_link[robot] != IN_THE_OPEN) & (state.robots.stride[robot] > 0):
            _drive_in_a_crowd(state, robot, counters)
    if not np.isnan(state.shape.gate_x):
        _watch_gate(state, counters[_GATE_PASSES])
    state.clock[0] += 1
    survey(state)


@kernel
def settle(state: ArenaState) -> None:
    """Derive all else from the poses of robots that have just been placed."""
    for robot in range(len(state.robots.x)):
        _face(state.robots, robot, state.robots.heading[robot])
        state.robots.side[robot] = _side(state, robot)
    survey(state)


@jitable
def _face(robots: ArenaRobots, robot: int, heading: float) -> None:
    robots.heading[robot] = heading
    robots.cos[robot], robots.sin[robot] = direction(heading)


@jitable
def _turn(robots: ArenaRobots) -> None:
    for robot in range(len(robots.turn)):
        swing = min(max(robots.turn[robot], Single(-SWING)), Single(SWING))
        robots.turn[robot] -= swing
        _face(robots, robot, wrap(robots.heading[robot] + swing))


@jitable
def _drive_in_the_open(state: ArenaState) -> None:
    """Robots with nothing within touching distance cannot crash, whatever the order of moves."""
    robots = state.robots
    for robot in range(len(robots.drive)):
        robots.stride[robot] = min(robots.drive[robot], Single(STRIDE))
        robots.drive[robot] -= robots.stride[robot]
    for robot in range(len(robots.drive)):
        stride = robots.stride[robot]
        stride = stride if state.first_link[robot] == IN_THE_OPEN else ZERO
        robots.x[robot] += stride * robots.cos[robot]
        robots.y[robot] += stride * robots.sin[robot]


@jitable
def _count(strides: Singles, counters: Doubles) -> None:
    for robot in range(len(strides)):
        stride = strides[robot]
        counters[_CYCLES, robot] += 1
        counters[_DISTANCE, robot] += stride
        counters[_MOVING, robot] = stride > 0


@jitable
def _drive_in_a_crowd(state: ArenaState, robot: int, counters: Doubles) -> None:
    robots, stride = state.robots, state.robots.stride[robot]
    if not _shift_if_free(state, robot, stride * robots.cos[robot], stride * robots.sin[robot]):
        counters[_DISTANCE, robot] -= stride
        counters[_COLLISIONS, robot] += 1
        _crash(state, robot)


@jitable
def _crash(state: ArenaState, robot: int) -> None:
    """Turn the robot by a random angle, and put it at a random free place within one stride."""
    key = subkey(state.robots.key[robot], state.clock[0])
    _face(state.robots, robot, float(360 * uniform(key, 0) - 180))
    for attempt in range(CRASH_TRIES):
        distance = STRIDE * np.sqrt(uniform(key, 2 * attempt + 1))
        cos, sin = direction(float(360 * uniform(key, 2 * attempt + 2)))
        if _shift_if_free(state, robot, Single(distance * cos), Single(distance * sin)):
            return


@jitable
def _shift_if_free(state: ArenaState, robot: int, shift_x: Single, shift_y: Single) -> bool:
    robots, radius = state.robots, state.shape.radius
    x, y = robots.x[robot] + shift_x, robots.y[robot] + shift_y
    if distance_to_border(x, y, state.shape.width, state.shape.height) < radius:
        return False
    link = state.first_link[robot]
    while link >= 0:
        other, link = state.links[unsigned(link)]["other"], state.links[unsigned(link)]["next"]
        if other < 0:
            if squared_distance_to_wall(state.shape.walls[~other], x, y) < radius * radius:
                return False
        elif np.square(robots.x[other] - x) + np.square(robots.y[other] - y) < 4 * radius * radius:
            return False
    robots.x[robot], robots.y[robot] = x, y
    return True


@jitable
def _side(state: ArenaState, robot: int) -> Single:
    """1 or −1 once the centre is a robot's width clear of the dividing wall, and 0 until then."""
    past, width = state.robots.x[robot] - state.shape.gate_x, Single(2) * state.shape.radius
    return ONE if past >= width else -ONE if past <= -width else ZERO


@jitable
def _watch_gate(state: ArenaState, passes: Doubles) -> None:
    sides = state.robots.side
    for robot in range(len(sides)):
        before, now = sides[robot], _side(state, robot)
        passes[robot] += before * now < 0
        sides[robot] = before if now == 0 else now
