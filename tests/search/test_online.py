"""The online search against a twin that takes one cycle and one robot at a time."""

import copy
import math

import numpy as np
import pytest

from glassbot.core.errors import GlassbotError
from glassbot.core.kind import overwrite, select
from glassbot.core.random import derive, derive_many
from glassbot.episodes.batch import Batch
from glassbot.search.ageing import Ageing, AgeingSettings
from glassbot.search.contract import Task
from glassbot.search.online import OnlineSearch, OnlineSettings
from glassbot.worlds import WORLDS
from tests.contract.cases import fitted_kind, small_world, trees_of

KEY = derive(4, "search")
ROBOTS = 8
# A fast and uneven clock, on which events come both alone and together.
QUICK = {
    "cycles": 1507,
    "mutate_every": 4,
    "reproduce_every": 30,
    "snapshot_every": 15,
    "evaporate_every": 45,
    "record_every": 100,
}


class Twin:
    def __init__(self, task, settings):
        self.task, self.settings, self.ageing = task, settings, Ageing(task.kind, task.ageing)
        self.genomes = task.kind.founders(ROBOTS, derive(KEY, "founders"))
        program, keys = task.kind.express(self.genomes), derive_many(KEY, "swarm", 1)
        self.swarm = Batch(task.world, task.kind, program, np.arange(ROBOTS), keys)
        self.fitness, self.mated_at = [0] * ROBOTS, [-math.inf] * ROBOTS
        self.best = [(0, None)] * ROBOTS
        self.counted = dict.fromkeys(("collisions", "gate_passes"), np.zeros(ROBOTS))
        self.crashes = [0]

    def live(self):
        settings = self.settings
        for cycle in range(1, settings.cycles + 1):
            self.swarm.program = self.task.kind.express(self.genomes)
            self.swarm.run(1)
            self.crashes.append(self.swarm.tally["collisions"].sum())
            if cycle % settings.snapshot_every == 0:
                self.snapshot()
            if cycle % settings.evaporate_every == 0:
                self.fitness = [int(value / settings.evaporation) for value in self.fitness]
            if settings.memory_genome and cycle % settings.recall_every == 0:
                for robot, (_, genome) in enumerate(self.best):
                    if genome is not None and self.fitness[robot] <= 0:
                        self.adopt(robot, genome, 0)
            every = settings.listen_every if settings.decentralized else settings.reproduce_every
            if cycle % every == 0:
                self.reproduce(cycle)
            if cycle % settings.mutate_every == 0:
                everyone = np.ones(ROBOTS, bool)
                self.ageing.mutate(self.genomes, everyone, derive(KEY, "mutation", cycle))
        return self

    def snapshot(self):
        tally, with_gate = self.swarm.tally, hasattr(self.task.world.settings, "gate_width")
        crashes, passes = (tally[name] - before for name, before in self.counted.items())
        self.counted = {name: tally[name].copy() for name in self.counted}
        for robot in range(ROBOTS):
            self.fitness[robot] += 2 * tally["moving"][robot]
            self.fitness[robot] += 10 * (passes[robot] > 0) if with_gate else -3 * crashes[robot]
            if self.fitness[robot] > self.best[robot][0]:
                self.best[robot] = self.fitness[robot], select(self.genomes, np.array([robot]))

    def reproduce(self, cycle):
        settings, robots = self.settings, self.swarm.state.robots
        old, fitness = copy.deepcopy((self.genomes, self.fitness))
        points, mated = robots.x + 1j * robots.y, np.zeros(ROBOTS, bool)
        for robot in range(ROBOTS):
            apart = np.abs(points - points[robot])
            group = apart.argsort()[: settings.mates]
            if settings.decentralized:
                group = group[apart[group] <= settings.radio_range]
                if len(group) == 1 or cycle - self.mated_at[robot] < settings.reproduce_every:
                    continue
            mated[robot], self.mated_at[robot] = True, cycle
            parent = max(group, key=fitness.__getitem__)
            if parent != robot:
                self.adopt(robot, old, parent)
            if settings.inherit_fitness:
                self.fitness[robot] = fitness[parent]
        self.ageing.grow_older(self.genomes, mated, derive(KEY, "ageing", cycle))

    def adopt(self, robot, genomes, member):
        overwrite(self.genomes, np.array([robot]), genomes, np.array([member]))
        self.swarm.exchange.memory[..., robot] = 0


def task_in(world):
    reward = next(iter(world.rewards.values()))
    return Task(world, fitted_kind("automaton", world), reward, AgeingSettings(max_age=40))


def searched(name="avoid", **changes):
    world = WORLDS[name](WORLDS[name].Settings(robots=ROBOTS, width=300, height=260))
    search = OnlineSearch(task_in(world), OnlineSettings(**{**QUICK, **changes}), KEY)
    while search.done < 1:
        search.step(lambda done: None)
    return search


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"name": "gate"},
        {"mates": 1},
        {"mates": 2},
        {"mates": 50},
        {"evaporation": 1.3},
        {"inherit_fitness": True},
        {"decentralized": True, "radio_range": 60, "listen_every": 7},
        {"decentralized": True, "inherit_fitness": True},
        {"memory_genome": True, "recall_every": 90},
        {"cycles": 9000, "mutate_every": 100, "reproduce_every": 200, "snapshot_every": 50},
    ],
    ids=str,
)
def test_the_search_matches_its_twin(changes):
    search = searched(**changes)
    twin, kind = Twin(search.task, search.settings).live(), search.task.kind
    assert search.fitness.tolist() == twin.fitness
    assert trees_of(kind, search.genomes) == trees_of(kind, twin.genomes)
    np.testing.assert_equal(search.genomes.ages, twin.genomes.ages)
    np.testing.assert_equal(search.swarm.state.robots.x, twin.swarm.state.robots.x)
    assert search.summary()["successful_robots"] == sum(value > 0 for value in twin.fitness)
    ends = [*range(100, search.cycle, 100), search.cycle]
    assert [row["cycle"] for row in search.history] == ends
    rates = np.diff(np.take(twin.crashes, ends), prepend=0) / np.diff(ends, prepend=0) / ROBOTS
    np.testing.assert_allclose([row["collisions"] for row in search.history], 1000 * rates)
    assert rates.any()
    assert not changes or search.history != searched().history


def test_the_defaults_are_the_papers():
    settings = OnlineSettings()
    assert (settings.mutate_every, settings.reproduce_every) == (100, 200)
    assert (settings.snapshot_every, settings.evaporate_every) == (50, 300)
    assert (settings.cycles, settings.evaporation, settings.mates) == (300_000, 2, 4)


def test_robots_start_empty_and_stand_still():
    search = searched(cycles=3)
    assert {tree.states for tree in trees_of(search.task.kind, search.genomes)} == {()}
    assert search.history[0]["speed"] == 0
    assert search.summary()["successful_run"] is False


def test_finalists_come_fittest_first():
    search = searched()
    search.fitness = np.arange(ROBOTS, dtype=float)
    kind = search.task.kind
    assert trees_of(kind, search.finalists()) == trees_of(kind, search.genomes)[::-1]


def test_a_world_without_neighbours_is_refused():
    with pytest.raises(GlassbotError, match="neighbours"):
        OnlineSearch(task_in(small_world("hover")), OnlineSettings(), KEY)
