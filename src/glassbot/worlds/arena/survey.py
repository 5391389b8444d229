"""Keeping the lists of who can see and who can hit whom."""

import numpy as np

from glassbot.core.arrays import Keys, unsigned
from glassbot.core.jit import jitable
from glassbot.worlds.arena.geometry import Single, distance_to_border, squared_distance_to_wall
from glassbot.worlds.arena.grid import cell_of, sort_into_cells, span, squared_distance
from glassbot.worlds.arena.state import (
    AT_THE_BORDER,
    FAR,
    IN_THE_OPEN,
    LISTED,
    NEAR,
    RELIST_EVERY,
    ArenaState,
)

_HALF = np.uint64(32)


@jitable
def unpack(pair: np.uint64) -> tuple[np.uint32, np.uint32]:
    return np.uint32(pair >> _HALF), np.uint32(pair)


@jitable
def _pack(robot: np.uint32, other: np.uint32) -> np.uint64:
    return np.uint64(robot) << _HALF | np.uint64(other)


@jitable
def _append_if(wanted: bool | np.bool_, pair: np.uint64, pairs: Keys, length: int) -> int:
    """Returns the new length. A branch here would be mispredicted half of the time."""
    pairs[unsigned(length)] = pair
    return length + int(wanted)


@jitable
def survey(state: ArenaState) -> None:
    if state.clock[0] % RELIST_EVERY == 0:
        _list_robot_pairs(state)
        _list_wall_pairs(state)
    shape, robots = state.shape, state.robots
    for robot in range(len(state.first_link)):
        clearance = distance_to_border(robots.x[robot], robots.y[robot], shape.width, shape.height)
        state.first_link[robot] = AT_THE_BORDER if clearance < shape.touch_reach else IN_THE_OPEN
    _sift_wall_pairs(state, _sift_robot_pairs(state))


@jitable
def _list_robot_pairs(state: ArenaState) -> None:
    shape, length = state.shape, 0
    for first_robot in range(0, len(state.robots.x), shape.robots):
        sort_into_cells(state, first_robot)
        for place in range(shape.robots):
            robot = state.by_cell[place]
            column, row = cell_of(state, robot)
            # Looking only onward in the grid meets each pair once.
            length = _list_partners(state, robot, place + 1, span(state, row, column, 1)[1], length)
            start, end = span(state, row + 1, column, 1)
            length = _list_partners(state, robot, start, end, length)
    state.robot_pairs.lengths[LISTED] = length


@jitable
def _list_partners(state: ArenaState, robot: np.uint32, start: int, end: int, length: int) -> int:
    reach = state.shape.listed_reach + state.shape.radius
    for place in range(start, end):
        other = state.by_cell[unsigned(place)]
        close = squared_distance(state, robot, other) < reach * reach
        length = _append_if(close, _pack(robot, other), state.robot_pairs.listed, length)
    return length


@jitable
def _list_wall_pairs(state: ArenaState) -> None:
    shape, robots, length = state.shape, state.robots, 0
    # Walls stand still, so they need only half of the margin.
    reach = (shape.listed_reach + shape.far_reach) / Single(2)
    for wall in range(len(shape.walls)):
        for robot in range(len(robots.x)):
            squared = squared_distance_to_wall(shape.walls[wall], robots.x[robot], robots.y[robot])
            pair = _pack(np.uint32(robot), np.uint32(wall))
            length = _append_if(squared < reach * reach, pair, state.wall_pairs.listed, length)
    state.wall_pairs.lengths[LISTED] = length


@jitable
def _sift_robot_pairs(state: ArenaState) -> int:
    """Returns the number of links made."""
    pairs, links, near, far = state.robot_pairs, 0, 0, 0
    touch_limit, near_limit, far_limit = _squared_reaches(state, state.shape.radius)
    for place in range(pairs.lengths[LISTED]):
        pair = pairs.listed[place]
        robot, other = unpack(pair)
        squared = squared_distance(state, robot, other)
        near = _append_if(squared < near_limit, pair, pairs.near, near)
        far = _append_if((squared >= near_limit) & (squared < far_limit), pair, pairs.far, far)
        if squared < touch_limit:
            links = _link(state, other, int(robot), _link(state, robot, int(other), links))
    pairs.lengths[NEAR], pairs.lengths[FAR] = near, far
    return links


@jitable
def _sift_wall_pairs(state: ArenaState, links: int) -> None:
    pairs, robots, near, far = state.wall_pairs, state.robots, 0, 0
    touch_limit, near_limit, far_limit = _squared_reaches(state, Single(0))
    for place in range(pairs.lengths[LISTED]):
        pair = pairs.listed[place]
        robot, wall = unpack(pair)
        squared = squared_distance_to_wall(
            state.shape.walls[wall], robots.x[robot], robots.y[robot]
        )
        near = _append_if(squared < near_limit, pair, pairs.near, near)
        far = _append_if((squared >= near_limit) & (squared < far_limit), pair, pairs.far, far)
        if squared < touch_limit:
            links = _link(state, robot, ~int(np.int64(wall)), links)
    pairs.lengths[NEAR], pairs.lengths[FAR] = near, far


@jitable
def _squared_reaches(state: ArenaState, further: Single) -> tuple[Single, Single, Single]:
    shape = state.shape
    touch, near, far = shape.touch_reach, shape.near_reach, shape.far_reach
    return np.square(touch + further), np.square(near + further), np.square(far + further)


@jitable
def _link(state: ArenaState, robot: np.uint32, other: int, links: int) -> int:
    link = state.links[unsigned(links)]
    link["other"], link["next"] = other, state.first_link[robot]
    state.first_link[robot] = links
    return links + 1
