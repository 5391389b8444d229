"""The arrays of a batch of arena episodes.

The robots of all episodes lie in one row, and who is near whom is kept in lists. So the cost is
linear in the number of robots, and one large swarm fills vector loops as well as many small ones.
"""

import math
from typing import NamedTuple

import numpy as np

from glassbot.core import limits
from glassbot.core.angles import direction
from glassbot.core.arrays import Doubles, Indices, Ints, Keys, Records, Singles
from glassbot.core.errors import InputError
from glassbot.core.random import derive_many, generator
from glassbot.worlds.arena.jasmine import CONES, STRIDE
from glassbot.worlds.arena.layout import Layout, place_robots

LANES = 32
RELIST_EVERY = 12
IN_THE_OPEN, AT_THE_BORDER = -1, -2
"""The two ends that a chain of links can have."""
# Added to each reach, so that rounding cannot drop a pair that matters.
_SLACK = 0.5

WALL = np.dtype([(name, "f4") for name in ("x", "y", "along_x", "along_y", "per_length_squared")])
CONE = np.dtype([(name, "f4") for name in ("cos", "sin", "edge_cos", "edge_sin", "range")])
LINK = np.dtype([("other", "i4"), ("next", "i4")])
# Fields of one record lie at fixed offsets, which shows the compiler that they do not overlap.
_SIGHTING_FIELDS = ("x", "y", "along_x", "along_y", "cos", "sin", "nearest_x", "nearest_y")
SIGHTINGS = np.dtype(
    [("viewer", "u4", LANES)]
    + [(name, "f4", LANES) for name in (*_SIGHTING_FIELDS, "distance", "reading")]
)


class ArenaShape(NamedTuple):
    """What never changes. A reach is the distance from a robot's centre to a surface."""

    robots: int
    radius: np.float32
    width: np.float32
    height: np.float32
    gate_x: np.float32
    touch_reach: np.float32
    """What lies beyond it cannot be hit in this cycle."""
    near_reach: np.float32
    """The shortest sensors see this far."""
    far_reach: np.float32
    listed_reach: np.float32
    """What lies beyond it cannot come into sight before the next listing."""
    cell_size: np.float32
    columns: int
    rows: int
    walls: Records
    """The inner ones. The border needs no lists, since vector loops over all robots are cheaper."""
    cones: Records


class ArenaRobots(NamedTuple):
    """Each as [robot]."""

    x: Singles
    y: Singles
    heading: Singles
    """Degrees from the x axis toward the y axis, which is to the robot's left."""
    cos: Singles
    sin: Singles
    drive: Singles
    """Millimetres still to go."""
    turn: Singles
    """Degrees still to go, positive to the left."""
    stride: Singles
    """Millimetres tried in the last cycle."""
    side: Singles
    """The side of the gate on which it last stood clear: −1, 1, or 0 for neither yet."""
    key: Keys


class ArenaPairs(NamedTuple):
    """Lists of (robot, other), packed into one number each. The other is a robot or a wall."""

    listed: Keys
    near: Keys
    """Listed pairs that are now within the near reach."""
    far: Keys
    """Those beyond it, but within the far reach."""
    lengths: Indices


LISTED, NEAR, FAR = range(3)


class ArenaState(NamedTuple):
    shape: ArenaShape
    robots: ArenaRobots
    clock: Ints
    robot_pairs: ArenaPairs
    wall_pairs: ArenaPairs
    first_link: Ints
    """[robot]: the start of its chain through `links` of all that it could hit in this cycle."""
    links: Records
    """`other` is a robot, or the bitwise complement of a wall."""
    cell_starts: Indices
    by_cell: Indices
    sightings: Records


def build_shape(layout: Layout, robots: int, diameter: float) -> ArenaShape:
    radius = diameter / 2
    ranges = [cone.range for cone in CONES]
    listed_reach = radius + max(ranges) + 2 * STRIDE * (RELIST_EVERY - 1) + _SLACK
    cell_size = max(listed_reach + radius, math.sqrt(layout.width * layout.height / robots))
    walls = [
        (x, y, end_x - x, end_y - y, 1 / ((end_x - x) ** 2 + (end_y - y) ** 2))
        for x, y, end_x, end_y in layout.inner_walls
    ]
    cones = [(*direction(cone.bearing), *direction(cone.opening / 2), cone.range) for cone in CONES]
    shape = ArenaShape(
        robots=robots,
        radius=np.float32(radius),
        width=np.float32(layout.width),
        height=np.float32(layout.height),
        gate_x=np.float32(layout.gate_x),
        touch_reach=np.float32(radius + 2 * STRIDE + _SLACK),
        near_reach=np.float32(radius + min(ranges)),
        far_reach=np.float32(radius + max(ranges)),
        listed_reach=np.float32(listed_reach),
        cell_size=np.float32(cell_size),
        columns=int(layout.width / cell_size) + 1,
        rows=int(layout.height / cell_size) + 1,
        walls=np.array(walls, WALL),
        cones=np.array(cones, CONE),
    )
    if robots * _most_within(shape, shape.listed_reach) // 2 > limits.PAIRS_OF_ROBOTS:
        raise InputError(
            f"{robots:,} robots of {diameter:g} mm could crowd so that over "
            f"{limits.PAIRS_OF_ROBOTS:,} pairs are near each other. Use fewer or larger ones."
        )
    return shape


def build_state(shape: ArenaShape, spots: Doubles, keys: Keys) -> ArenaState:
    count, walls = len(keys) * shape.robots, len(shape.walls)
    # A search plays many controllers on the same few episodes.
    starts = {key: place_robots(spots, shape.robots, generator(key)) for key in set(keys)}
    crashes = {key: derive_many(key, "crashes", shape.robots) for key in starts}
    poses = np.hstack([starts[key] for key in keys])
    x, y, heading = poses.astype(np.float32, order="C")
    cos, sin, drive, turn, stride, side = np.zeros((6, count), np.float32)
    robot_keys = np.concatenate([crashes[key] for key in keys])
    reaches = shape.listed_reach, shape.near_reach, shape.far_reach
    return ArenaState(
        shape=shape,
        robots=ArenaRobots(x, y, heading, cos, sin, drive, turn, stride, side, robot_keys),
        clock=np.zeros(1, np.int32),
        robot_pairs=_pairs([count * _most_within(shape, reach) // 2 for reach in reaches]),
        wall_pairs=_pairs([count * walls] * len(reaches)),
        first_link=np.empty(count, np.int32),
        links=np.empty(count * (_most_within(shape, shape.touch_reach) + walls), LINK),
        cell_starts=np.empty(shape.columns * shape.rows + 2, np.uint32),
        by_cell=np.empty(shape.robots, np.uint32),
        sightings=np.zeros(1, SIGHTINGS),
    )


def _most_within(shape: ArenaShape, reach: np.float32) -> int:
    """A bound, by area, on how many other robots can reach into a circle around one."""
    return min(shape.robots - 1, int((reach / shape.radius + 2) ** 2))


def _pairs(capacities: list[int]) -> ArenaPairs:
    # Room for the densest packing costs no memory until it is written. The spare place takes the
    # write that a branch-free append makes even when it keeps nothing.
    listed, near, far = (np.empty(capacity + 1, np.uint64) for capacity in capacities)
    return ArenaPairs(listed, near, far, np.zeros(3, np.uint32))
