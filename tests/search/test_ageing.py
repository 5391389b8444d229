import numpy as np
import pytest

from glassbot.core.kind import select
from glassbot.core.random import derive
from glassbot.search.ageing import Ageing, AgeingSettings
from tests.contract.cases import fitted_kind, small_world, trees_of
from tests.controllers.automaton.twin import arena_kind, arena_tree

KEY = derive(0, "ageing")
KIND = arena_kind(mutations="linear", max_states=8, max_transitions=8, max_comparisons=16)
# The conditions hold on about 40%, 4% and 40% of readings.
FORKED = """
    state start: Move 4  if h1 > 153 -> rest  if h2 > 245 -> rare  if h3 > 153 -> turn
    state rest: Stop     if true -> rest
    state rare: Move 9   if true -> rare
    state turn: TurnLeft 9
"""
LOOP = "state a: {} if h1 > 100 -> a"


def population(body, count=1, age=1):
    genomes = select(KIND.encode([arena_tree(body)]), np.zeros(count, int))
    genomes.ages[genomes.ages > 0] = age
    return genomes


def mutated(body, age, count=30_000, **settings):
    ageing, genomes = Ageing(KIND, AgeingSettings(**settings)), population(body, count, age)
    ageing.mutate(genomes, np.ones(count, bool), KEY)
    return genomes, ageing.summary()


@pytest.mark.parametrize(
    ("settings", "states", "transitions"),
    [
        ({}, [6, 6, 1, 6], [6, 6, 6, 6, 1]),
        ({"max_age": 4}, [4, 4, 1, 4], [4, 4, 4, 4, 1]),
        ({"enabled": False}, [1, 1, 1, 1], [1, 1, 1, 1, 1]),
        ({"threshold": 0.02, "samples": 5000}, [6, 6, 6, 6], [6, 6, 6, 6, 6]),
        ({"threshold": 0.7}, [6, 1, 1, 1], [6, 6, 6, 1, 1]),
        ({"rest_threshold": 0.7}, [6, 1, 1, 6], [6, 6, 6, 1, 1]),
        ({"rest_threshold": 0.01}, [6, 6, 1, 6], [6, 6, 6, 6, 1]),
    ],
)
def test_the_reachable_parts_of_survivors_grow_older(settings, states, transitions):
    ageing, genomes = Ageing(KIND, AgeingSettings(**settings)), population(FORKED, 2)
    for number in range(5):
        ageing.grow_older(genomes, np.array([True, False]), derive(KEY, "round", number))
    assert KIND.extras(genomes, 0) == {"state_ages": states, "transition_ages": transitions}
    assert genomes.ages[1].max() == 1


@pytest.mark.parametrize(("age", "max_age"), [(1, 255), (64, 255), (200, 255), (255, 255), (2, 3)])
def test_a_semantic_mutation_goes_ahead_by_linear_decay(age, max_age):
    _, counts = mutated(LOOP.format("Move 50"), age, max_age=max_age)
    share = counts["semantic"] / (counts["semantic"] + counts["blocked"])
    assert share == pytest.approx(1 - (age - 1) / (max_age - 1), abs=0.015)
    assert (counts["semantic"] == 0) == (age == max_age)
    assert counts["syntactic"] == pytest.approx(30_000 * 3 / 11, rel=0.04)


@pytest.mark.parametrize(("mode", "age", "after"), [("reset", 9, 1), ("dec", 9, 8), ("dec", 1, 1)])
def test_only_the_changed_part_is_rejuvenated(mode, age, after):
    body = LOOP.format("Move 50")
    genomes, _ = mutated(body, age, 300, rejuvenation=mode)
    (original,), seen = KIND.decode(population(body), 0).states, set()
    for member, tree in enumerate(trees_of(KIND, genomes)):
        extras = KIND.extras(genomes, member)
        ages = extras["state_ages"][0], extras["transition_ages"][0]
        if tree.states[0].commands != original.commands:
            assert ages == (after, age)
        elif len(tree.atoms) > 1 or len(tree.states) > 1:
            assert ages == (age, age)
        elif tree.states[0] != original:
            assert ages == (age, after)
        seen.add(ages)
    assert seen == {(after, age), (age, age), (age, after)}


@pytest.mark.parametrize(("command", "share"), [("Stop", 0.3), ("Idle", 0.3), ("TurnLeft 9", 0)])
def test_the_floor_keeps_only_resting_states_changeable(command, share):
    _, counts = mutated(LOOP.format(command), 255, rest_floor=0.3)
    assert counts["semantic"] == pytest.approx(30_000 / 11 * share, rel=0.1)


def test_samples_cover_each_range_and_only_optional_inputs_go_unknown():
    kind = fitted_kind("automaton", small_world("hover"))
    height, beacon, fuel = Ageing(kind, AgeingSettings(samples=5000)).sample_readings(KEY)
    np.testing.assert_allclose(np.quantile(height, [0, 0.5, 1]), [0, 5, 10], atol=0.2)
    assert set(fuel) == set(range(51))
    assert np.isnan(beacon).mean() == pytest.approx(0.25, abs=0.02)
