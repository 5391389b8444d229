"""The proximity sensors.

A sighting is a robot or a wall within reach of a viewer. Sightings are gathered a few dozen at a
time, measured against each cone in vector loops, and folded into their viewers' readings.
"""

import numpy as np

from glassbot.core.arrays import Bools, Keys, Record, Singles, unsigned
from glassbot.core.jit import jitable
from glassbot.worlds.arena.geometry import (
    ONE,
    ZERO,
    Single,
    disc_in_cone,
    in_frame,
    line_in_cone,
    nearest_on_segment,
    segment_in_cone,
)
from glassbot.worlds.arena.jasmine import FULL_READING
from glassbot.worlds.arena.state import FAR, LANES, NEAR, ArenaState
from glassbot.worlds.arena.survey import unpack

_PAIRS_AT_ONCE = LANES // 2


@jitable
def sense(state: ArenaState, wanted: Bools, readings: Singles) -> None:
    for sensor in range(len(wanted)):
        if wanted[sensor]:
            _see_border(state, state.shape.cones[sensor], readings[sensor])
    robots, walls = state.robot_pairs, state.wall_pairs
    for tier in range(NEAR, FAR + 1):
        beyond = ZERO if tier == NEAR else state.shape.near_reach
        if _any_looks(state, wanted, beyond):
            robot_pairs = robots.near if tier == NEAR else robots.far
            wall_pairs = walls.near if tier == NEAR else walls.far
            _see_robots(state, robot_pairs[: robots.lengths[tier]], wanted, beyond, readings)
            _see_walls(state, wall_pairs[: walls.lengths[tier]], wanted, beyond, readings)


@jitable
def _looks(state: ArenaState, wanted: Bools, sensor: int, beyond: Single) -> bool:
    return bool(wanted[sensor] and state.shape.cones[sensor]["range"] + state.shape.radius > beyond)


@jitable
def _any_looks(state: ArenaState, wanted: Bools, beyond: Single) -> bool:
    looks = False
    for sensor in range(len(wanted)):
        looks |= _looks(state, wanted, sensor, beyond)
    return looks


@jitable
def _see_border(state: ArenaState, cone: Record, readings: Singles) -> None:
    shape, robots = state.shape, state.robots
    cos, sin, edge_cos, edge_sin, slope = _optics(cone)
    for robot in range(len(readings)):
        x, y = robots.x[robot], robots.y[robot]
        east_x, east_y = in_frame(robots.cos[robot], -robots.sin[robot], cos, sin)
        east = line_in_cone(east_x, east_y, shape.width - x, edge_cos, edge_sin)
        north = line_in_cone(-east_y, east_x, shape.height - y, edge_cos, edge_sin)
        west = line_in_cone(-east_x, east_y, x, edge_cos, edge_sin)
        south = line_in_cone(east_y, east_x, y, edge_cos, edge_sin)
        seen = ONE / max(max(east, west), max(north, south))
        readings[robot] = max(ZERO, _reading(seen - shape.radius, slope))


@jitable
def _see_robots(
    state: ArenaState, pairs: Keys, wanted: Bools, beyond: Single, readings: Singles
) -> None:
    sightings = state.sightings[0]
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        count = min(_PAIRS_AT_ONCE, len(pairs) - start)
        for place in range(count):
            robot, other = unpack(pairs[unsigned(start + place)])
            x, y = state.robots.x[other], state.robots.y[other]
            _gather(state, sightings, 2 * place, robot, x, y)
            _gather(
                state, sightings, 2 * place + 1, other, state.robots.x[robot], state.robots.y[robot]
            )
        _face_robots(sightings)
        for sensor in range(len(wanted)):
            if _looks(state, wanted, sensor, beyond):
                _read_robots(sightings, state.shape.cones[sensor], state.shape.radius)
                _fold(sightings, 2 * count, readings[sensor])


@jitable
def _see_walls(
    state: ArenaState, pairs: Keys, wanted: Bools, beyond: Single, readings: Singles
) -> None:
    sightings = state.sightings[0]
    for start in range(0, len(pairs), LANES):
        count = min(LANES, len(pairs) - start)
        for lane in range(count):
            robot, number = unpack(pairs[unsigned(start + lane)])
            wall = state.shape.walls[number]
            _gather(state, sightings, lane, robot, wall["x"], wall["y"])
            sightings["along_x"][lane], sightings["along_y"][lane] = (
                wall["along_x"],
                wall["along_y"],
            )
        _face_walls(sightings)
        for sensor in range(len(wanted)):
            if _looks(state, wanted, sensor, beyond):
                _read_walls(sightings, state.shape.cones[sensor], state.shape.radius)
                _fold(sightings, count, readings[sensor])


@jitable
def _gather(
    state: ArenaState, sightings: Record, place: int, viewer: np.uint32, x: Single, y: Single
) -> None:
    robots, lane = state.robots, unsigned(place)
    sightings["viewer"][lane] = viewer
    sightings["x"][lane], sightings["y"][lane] = x - robots.x[viewer], y - robots.y[viewer]
    sightings["cos"][lane], sightings["sin"][lane] = robots.cos[viewer], robots.sin[viewer]


@jitable
def _face_robots(sightings: Record) -> None:
    """Turn each sighting into its viewer's frame."""
    for lane in range(LANES):
        x, y = sightings["x"][lane], sightings["y"][lane]
        sightings["distance"][lane] = np.sqrt(x * x + y * y)
        sightings["x"][lane], sightings["y"][lane] = in_frame(
            x, y, sightings["cos"][lane], sightings["sin"][lane]
        )


@jitable
def _face_walls(sightings: Record) -> None:
    for lane in range(LANES):
        cos, sin = sightings["cos"][lane], sightings["sin"][lane]
        x, y = in_frame(sightings["x"][lane], sightings["y"][lane], cos, sin)
        along_x, along_y = in_frame(
            sightings["along_x"][lane], sightings["along_y"][lane], cos, sin
        )
        per_length_squared = ONE / (along_x * along_x + along_y * along_y)
        near_x, near_y = nearest_on_segment(x, y, along_x, along_y, per_length_squared)
        sightings["x"][lane], sightings["y"][lane] = x, y
        sightings["along_x"][lane], sightings["along_y"][lane] = along_x, along_y
        sightings["nearest_x"][lane], sightings["nearest_y"][lane] = near_x, near_y
        sightings["distance"][lane] = np.sqrt(near_x * near_x + near_y * near_y)


@jitable
def _read_robots(sightings: Record, cone: Record, radius: Single) -> None:
    cos, sin, edge_cos, edge_sin, slope = _optics(cone)
    for lane in range(LANES):
        x, y = in_frame(sightings["x"][lane], sightings["y"][lane], cos, sin)
        seen = disc_in_cone(x, y, sightings["distance"][lane], radius, edge_cos, edge_sin)
        sightings["reading"][lane] = _reading(seen - radius, slope)


@jitable
def _read_walls(sightings: Record, cone: Record, radius: Single) -> None:
    cos, sin, edge_cos, edge_sin, slope = _optics(cone)
    for lane in range(LANES):
        start = in_frame(sightings["x"][lane], sightings["y"][lane], cos, sin)
        along = in_frame(sightings["along_x"][lane], sightings["along_y"][lane], cos, sin)
        nearest = in_frame(sightings["nearest_x"][lane], sightings["nearest_y"][lane], cos, sin)
        distance = sightings["distance"][lane]
        seen = segment_in_cone(start, along, nearest, distance, edge_cos, edge_sin)
        sightings["reading"][lane] = _reading(seen - radius, slope)


@jitable
def _optics(cone: Record) -> tuple[Single, Single, Single, Single, Single]:
    """Read before a loop, which otherwise would fear that its own writes change them."""
    slope = Single(FULL_READING) / cone["range"]
    return cone["cos"], cone["sin"], cone["edge_cos"], cone["edge_sin"], slope


@jitable
def _reading(gap: Single, slope: Single) -> Single:
    """Negative when out of range."""
    return Single(np.rint(Single(FULL_READING) - gap * slope))


@jitable
def _fold(sightings: Record, count: int, readings: Singles) -> None:
    for lane in range(count):
        viewer, reading = sightings["viewer"][lane], sightings["reading"][lane]
        readings[viewer] = reading if reading > readings[viewer] else readings[viewer]
