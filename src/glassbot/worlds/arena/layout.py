"""A field's walls, and where robots start. The origin is a corner; x runs along the width."""

import math
from typing import NamedTuple

import numpy as np

from glassbot.core.arrays import Doubles
from glassbot.core.errors import InputError

Box = tuple[float, float, float, float]
"""Two points, as x, y, x, y."""

# Keeps robots apart when their positions are rounded to single precision.
_CLEARANCE = 0.1
_SPOTS_FOR_EACH_ROBOT = 8


class Layout(NamedTuple):
    width: float
    height: float
    inner_walls: tuple[Box, ...]
    """Line segments with no thickness. The field's border is a wall too."""
    rooms: tuple[Box, ...]
    """Rectangles with no wall inside, in which robots start."""
    gate_x: float = math.nan


def open_field(width: float, height: float) -> Layout:
    return Layout(width, height, (), ((0, 0, width, height),))


def divided_field(width: float, height: float, gap: float) -> Layout:
    middle, wing = width / 2, (height - gap) / 2
    divider = ((middle, 0, middle, wing), (middle, height - wing, middle, height))
    rooms = ((0, 0, middle, height), (middle, 0, width, height))
    return Layout(width, height, divider, rooms, middle)


def starting_spots(layout: Layout, robots: int, diameter: float) -> Doubles:
    """[spot, 4]: boxes such that robots with their centres in different ones overlap nothing.

    Drawing from these places any swarm that fits in one pass, where trial and error could jam.
    """
    pitch = diameter + _CLEARANCE
    capacity = sum(math.prod(_tiles(room, pitch)) for room in layout.rooms)
    if robots > capacity:
        raise InputError(
            f"{robots:,} robots do not fit: a field of {layout.width:g} × {layout.height:g} mm "
            f"has starting places for {capacity:,} that are {diameter:g} mm across."
        )
    size = max(pitch, math.sqrt(layout.width * layout.height / (robots * _SPOTS_FOR_EACH_ROBOT)))
    return np.concatenate([_spots_in(room, size, pitch) for room in layout.rooms])


def place_robots(spots: Doubles, robots: int, random: np.random.Generator) -> Doubles:
    """[3, robot]: x, y and heading."""
    chosen = spots[random.choice(len(spots), robots, replace=False)]
    points = chosen[:, :2] + random.random((robots, 2)) * (chosen[:, 2:] - chosen[:, :2])
    return np.vstack([points.T, 360 * random.random(robots) - 180])


def _tiles(room: Box, size: float) -> tuple[int, int]:
    return int((room[2] - room[0]) / size), int((room[3] - room[1]) / size)


def _spots_in(room: Box, size: float, pitch: float) -> Doubles:
    if 0 in _tiles(room, pitch):
        return np.empty((0, 4))
    columns, rows = (max(1, count) for count in _tiles(room, size))
    xs, ys = np.linspace(room[0], room[2], columns + 1), np.linspace(room[1], room[3], rows + 1)
    lows = np.meshgrid(xs[:-1] + pitch / 2, ys[:-1] + pitch / 2)
    highs = np.meshgrid(xs[1:] - pitch / 2, ys[1:] - pitch / 2)
    return np.stack([*lows, *highs], axis=-1).reshape(-1, 4)
