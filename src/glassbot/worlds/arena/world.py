"""The two tasks of "Age Based Controller Stabilization in Evolutionary Robotics"."""

from abc import abstractmethod
from typing import Any

import numpy as np

from glassbot.core.arrays import Array, Doubles, Keys
from glassbot.core.errors import InputError
from glassbot.core.scene import Scene
from glassbot.core.world import Measure, Reward, Steps, Tally, World
from glassbot.worlds.arena import grid, jasmine, motion, sensors
from glassbot.worlds.arena.layout import Layout, divided_field, open_field, starting_spots
from glassbot.worlds.arena.scene import arena_scene
from glassbot.worlds.arena.settings import ArenaSettings, GateSettings
from glassbot.worlds.arena.state import ArenaState, build_shape, build_state
from glassbot.worlds.arena.wiring import WIRING

_SNAPSHOT_CYCLES = 50


def _collisions(tally: Tally) -> Doubles:
    return 1000 * tally["collisions"] / tally["cycles"]


def _speed(tally: Tally) -> Doubles:
    return tally["distance"] / (jasmine.STRIDE * tally["cycles"])


def _gate_passes(tally: Tally) -> Doubles:
    return 1000 * tally["gate_passes"] / tally["cycles"]


def _avoidance_snapshot(tally: Tally) -> Doubles:
    return 2 * tally["moving"] - 3 * tally["collisions"]


def _gate_snapshot(tally: Tally) -> Doubles:
    return 2 * tally["moving"] + np.where(tally["gate_passes"] > 0, 10.0, 0.0)


class Arena(World[ArenaState]):
    interface = jasmine.INTERFACE
    wiring = WIRING
    steps = Steps(motion.everyone_is_due, sensors.sense, motion.act, motion.advance)
    counters = motion.COUNTERS

    def __init__(self, settings: ArenaSettings) -> None:
        super().__init__(settings)
        self.agents, self.cycles = settings.robots, settings.cycles
        self.layout = self._lay_out(settings)
        self.measures = {
            "collisions": Measure(
                _collisions, "per 1,000 robot-cycles", 0, 1000, lower_is_better=True
            ),
            "speed": Measure(_speed, "of top speed", 0, 1),
            "gate_passes": Measure(_gate_passes, "per 1,000 robot-cycles", 0, 1000),
        }
        self._spots = starting_spots(self.layout, settings.robots, settings.robot_diameter)
        self._shape = build_shape(self.layout, settings.robots, settings.robot_diameter)

    @abstractmethod
    def _lay_out(self, settings: Any) -> Layout: ...

    def reset(self, keys: Keys) -> ArenaState:
        state = build_state(self._shape, self._spots, keys)
        motion.settle(state)
        return state

    def scene(self) -> Scene:
        return arena_scene(self.layout, self.settings.robot_diameter / 2)

    def neighbours(self, state: ArenaState, count: int) -> tuple[Array, Array]:
        nearest, distances = (
            np.empty((self.agents, count), np.int32),
            np.empty((self.agents, count)),
        )
        if count:
            grid.find_nearest(state, nearest, distances)
        return nearest, distances


class Avoid(Arena):
    Settings = ArenaSettings
    rewards = {"paper": Reward(_avoidance_snapshot, _SNAPSHOT_CYCLES)}

    def _lay_out(self, settings: ArenaSettings) -> Layout:
        return open_field(settings.width, settings.height)


class Gate(Arena):
    Settings = GateSettings
    rewards = {"paper": Reward(_gate_snapshot, _SNAPSHOT_CYCLES)}

    def _lay_out(self, settings: GateSettings) -> Layout:
        if settings.gate_width > settings.height - 1:
            raise InputError(
                f"world.gate_width ({settings.gate_width:g}) must be at least 1 mm less than "
                f"world.height ({settings.height:g})."
            )
        return divided_field(settings.width, settings.height, settings.gate_width)
