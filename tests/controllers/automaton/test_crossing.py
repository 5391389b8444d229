"""Random automata, and their crossover."""

import numpy as np
import pytest

import glassbot
from glassbot.controllers.automaton.kind import AutomatonKind
from glassbot.controllers.automaton.settings import AutomatonSettings
from glassbot.controllers.controller import Controller
from glassbot.core.random import derive
from tests.contract.cases import WORLD_NAMES, mutate_freely, small_world, trees_of

KEY = derive(0, "test")
COUPLES = np.arange(60, dtype=np.int32) ^ 1
TIGHT = AutomatonSettings(max_states=3, max_transitions=4, max_comparisons=5)


@pytest.fixture(params=WORLD_NAMES)
def kind(request):
    return AutomatonKind(small_world(request.param).interface)


def assert_sound(kind, genomes):
    caps = kind.settings
    for tree in trees_of(kind, genomes):
        assert 1 <= len(tree.states) <= caps.max_states
        assert len(tree.transitions) <= caps.max_transitions
        assert len(tree.atoms) <= caps.max_comparisons
        controller = Controller(AutomatonKind, tree, kind.interface, None)
        assert glassbot.parse(str(controller)) == controller


def outline(states, count):
    """States by their places, without the transitions that lead beyond the first `count`."""
    return [
        (
            state.commands,
            [(item.condition, item.target) for item in state.transitions if place(item) < count],
        )
        for state in states
    ]


def place(transition):
    return int(transition.target.removeprefix("s")) - 1


def test_random_automata_are_small_sound_and_use_the_whole_interface(kind):
    genomes = kind.random(60, KEY)
    trees = trees_of(kind, genomes)
    states = [state for tree in trees for state in tree.states]
    assert {len(tree.states) for tree in trees} == {1, 2, 3, 4}
    assert {len(state.transitions) for state in states} == {1, 2}
    actions = {command.action for state in states for command in state.commands}
    assert actions == set(kind.interface.action_places)
    assert {atom.input for tree in trees for atom in tree.atoms} == set(kind.interface.input_places)
    assert_sound(kind, genomes)


def test_a_couple_swaps_the_states_after_one_cut(kind):
    genomes = kind.random(60, KEY)
    parents = trees_of(kind, genomes)
    children = trees_of(kind, kind.cross(genomes, COUPLES, KEY)[0])
    for first in range(0, 60, 2):
        one, other = (tree.states for tree in parents[first : first + 2])
        assert [outline(tree.states, 4) for tree in children[first : first + 2]] in [
            [
                outline(one[:cut] + other[cut:], len(other)),
                outline(other[:cut] + one[cut:], len(one)),
            ]
            for cut in range(1, min(len(one), len(other)) + 1)
        ]
    assert trees_of(kind, genomes) == parents != children


def test_a_member_that_names_itself_is_copied_with_its_ages(kind):
    genomes = kind.random(60, KEY)
    genomes.ages[:] *= np.arange(1, 1 + genomes.ages.shape[1])
    children, cut = kind.cross(genomes, np.arange(60, dtype=np.int32), KEY)
    assert trees_of(kind, children) == trees_of(kind, genomes)
    np.testing.assert_equal(children.ages, genomes.ages)
    assert not cut.any()


def test_ages_follow_their_parts(kind):
    genomes = kind.random(60, KEY)
    genomes.ages[:] *= np.arange(1, 1 + genomes.ages.size).reshape(genomes.ages.shape)

    def parts_by_age(population):
        parts = set()
        for member, tree in enumerate(trees_of(kind, population)):
            ages = kind.extras(population, member)
            parts |= {
                *zip(ages["state_ages"], (item.commands for item in tree.states), strict=True)
            }
            parts |= {*zip(ages["transition_ages"], tree.transitions, strict=True)}
        return parts

    assert parts_by_age(kind.cross(genomes, COUPLES, KEY)[0]) <= parts_by_age(genomes)


def test_generations_of_crossing_and_mutation_stay_sound_and_within_the_caps(kind):
    kind = AutomatonKind(kind.interface, TIGHT)
    genomes = kind.random(60, KEY)
    for generation in range(60):
        key = derive(KEY, "generation", generation)
        mates = np.random.default_rng(generation).integers(60, size=60, dtype=np.int32)
        genomes, _ = kind.cross(genomes, mates, key)
        mutate_freely(kind, genomes, derive(key, "mutation"))
        sizes = kind.sizes(genomes)
        assert sizes["transitions"].max() <= TIGHT.max_transitions
        assert max(len(tree.atoms) for tree in trees_of(kind, genomes)) <= TIGHT.max_comparisons
    assert_sound(kind, type(genomes)(*(array[sizes["states"] > 0] for array in genomes)))
