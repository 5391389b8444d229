"""The arena as a replay draws it."""

import math

import numpy as np

from glassbot.core.arrays import Array
from glassbot.core.scene import Beam, Scene
from glassbot.worlds.arena.jasmine import CONES
from glassbot.worlds.arena.layout import Layout
from glassbot.worlds.arena.state import ArenaState


def arena_scene(layout: Layout, radius: float) -> Scene:
    right, top = layout.width, layout.height
    return Scene(
        bounds=(0, 0, right, top),
        poses=_poses,
        radius=radius,
        walls=[(0, 0, right, 0, right, top, 0, top, 0, 0), *layout.inner_walls],
        beams=[Beam(cone.bearing, cone.opening, radius + cone.range, cone.name) for cone in CONES],
        events=["collisions"] if math.isnan(layout.gate_x) else ["collisions", "gate_passes"],
    )


def _poses(state: ArenaState) -> Array:
    return np.array([state.robots.x, state.robots.y, state.robots.heading])
