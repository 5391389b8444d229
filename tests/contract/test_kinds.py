"""What every kind of controller promises, on the interface of every world."""

import pickle

import numpy as np
import pytest

import glassbot
from glassbot.controllers import KINDS
from glassbot.controllers.controller import Controller
from glassbot.core.interface import NO_ACTION
from glassbot.core.jit import is_jitable, kernel
from glassbot.core.kind import NO_PART, Outcome, concatenate, overwrite, select
from glassbot.core.random import derive
from glassbot.search.ageing import Ageing, AgeingSettings
from tests.contract.cases import (
    WORLD_NAMES,
    fitted_kind,
    mutate_freely,
    small_world,
    trees_of,
    varied_population,
)

KEY = derive(5, "test")


@pytest.fixture(
    scope="module", params=[(kind, world) for kind in KINDS for world in WORLD_NAMES], ids="-".join
)
def kind(request):
    return fitted_kind(request.param[0], small_world(request.param[1]))


@pytest.fixture
def genomes(kind):
    return varied_population(kind)


def samples(kind, count=40):
    return Ageing(kind, AgeingSettings(samples=count)).sample_readings(KEY)


def decisions(kind, genomes, readings, blind=False):
    """Actions and values, as [step, actuator, member], when all members meet the same readings."""
    count, decide = len(genomes.ages), kernel(kind.decide)
    program, members = kind.express(genomes), np.arange(count, dtype=np.uint32)
    memory, due = kind.new_memory(program, count), np.ones(count, bool)
    shape = readings.shape[1], len(kind.interface.actuators), count
    actions, values = np.full(shape, -99, np.int32), np.zeros(shape, np.float32)
    for step, column in enumerate(readings.T):
        seen = np.repeat(column[:, None], count, axis=1)
        if blind:
            seen[~program.wanted] = np.nan
        decide(program, members, memory, due, seen, actions[step], values[step])
    for place, actuator in enumerate(kind.interface.actuators):
        valued = [code for code, action in enumerate(actuator.actions) if action.takes_value]
        values[:, place][~np.isin(actions[:, place], valued)] = 0
    return actions, values


def test_the_registered_name_is_its_own_and_its_decisions_compile(kind):
    assert KINDS[kind.name] is type(kind)
    assert is_jitable(kind.decide)


def test_one_key_gives_one_population(kind, genomes):
    assert trees_of(kind, varied_population(kind)) == trees_of(kind, genomes)
    assert trees_of(kind, varied_population(kind, seed=2)) != trees_of(kind, genomes)


def test_a_tree_survives_its_genome(kind, genomes):
    trees = trees_of(kind, genomes)
    assert trees_of(kind, kind.encode(trees)) == trees


def test_a_written_file_reads_back_without_its_world(kind, genomes):
    for tree in trees_of(kind, genomes):
        controller = Controller(type(kind), tree, kind.interface, "gone")
        again = glassbot.parse(str(controller))
        assert again == controller
        assert str(again) == str(controller)
        assert pickle.loads(pickle.dumps(controller)) == controller


def test_genomes_and_trees_agree_on_size(kind, genomes):
    sizes = kind.sizes(genomes)
    for member, tree in enumerate(trees_of(kind, genomes)):
        assert {name: size[member] for name, size in sizes.items()} == kind.language.size(tree)


def test_decisions_stay_within_the_interface(kind, genomes):
    actions, values = decisions(kind, genomes, samples(kind))
    assert (actions != NO_ACTION).any()
    for place, actuator in enumerate(kind.interface.actuators):
        assert np.isin(actions[:, place], [NO_ACTION, *actuator.codes]).all()
        for code, action in enumerate(actuator.actions):
            chosen = values[:, place][actions[:, place] == code]
            if action.takes_value:
                assert ((chosen >= action.low) & (chosen <= action.high)).all()


def test_pruning_changes_no_decision(kind, genomes):
    pruned = kind.encode([kind.prune(tree) for tree in trees_of(kind, genomes)])
    readings = samples(kind)
    np.testing.assert_equal(decisions(kind, pruned, readings), decisions(kind, genomes, readings))


def test_a_member_decides_alone_as_among_others_and_reads_only_what_it_wants(kind, genomes):
    readings = samples(kind)
    together = np.array(decisions(kind, genomes, readings))
    for member in range(len(genomes.ages)):
        alone = decisions(kind, select(genomes, np.array([member])), readings, blind=True)
        np.testing.assert_equal(np.array(alone), together[..., [member]])


def test_single_decisions_are_those_of_a_batch(kind, genomes):
    readings, names = samples(kind, 15), [item.name for item in kind.interface.inputs]
    actions, values = decisions(kind, genomes, readings)
    for member, tree in enumerate(trees_of(kind, genomes)):
        controller = Controller(type(kind), tree, kind.interface, None)
        for step, column in enumerate(readings.T):
            decision = controller.decide(dict(zip(names, column, strict=True)))
            commands = decision if len(kind.interface.actuators) > 1 else [decision]
            for place, command in enumerate(commands):
                code = kind.interface.action_places[command.action][1] if command else NO_ACTION
                assert code == actions[step, place, member]
                assert np.float32((command and command.value) or 0) == values[step, place, member]


def test_only_the_chosen_mutate(kind, genomes):
    before, chosen = trees_of(kind, genomes), np.arange(len(genomes.ages)) % 2 == 0
    for number in range(30):
        kind.mutate(genomes, chosen, np.ones(genomes.ages.shape), derive(KEY, "try", number))
    after = trees_of(kind, genomes)
    assert after[1::2] == before[1::2]
    assert after[::2] != before[::2]


def test_a_semantic_mutation_names_a_part_and_others_do_not(kind, genomes):
    seen = set()
    for number in range(30):
        outcomes, parts = mutate_freely(kind, genomes, derive(KEY, "try", number))
        assert (parts[outcomes != Outcome.SEMANTIC] == NO_PART).all()
        assert ((parts >= NO_PART) & (parts < genomes.ages.shape[1])).all()
        seen |= set(outcomes[parts != NO_PART].tolist())
    assert seen == {Outcome.SEMANTIC}


def test_parts_with_no_mutability_are_left_alone(kind, genomes):
    everyone, blocked = np.ones(len(genomes.ages), bool), 0
    for number in range(30):
        before, frozen = trees_of(kind, genomes), np.zeros(genomes.ages.shape)
        outcomes, parts = kind.mutate(genomes, everyone, frozen, derive(KEY, "try", number))
        assert (parts == NO_PART).all()
        for member in np.flatnonzero(outcomes == Outcome.BLOCKED):
            assert kind.decode(genomes, member) == before[member]
            blocked += 1
    assert blocked


def test_only_parts_that_exist_are_reachable_or_rest(kind, genomes):
    lenient, strict = (
        kind.reachable(genomes, samples(kind), np.full(genomes.ages.shape, threshold))
        for threshold in (0.01, 0.9)
    )
    assert lenient.any()
    assert not (strict & ~lenient).any()
    for marks in (lenient, *kind.rest(genomes)):
        assert marks.shape == genomes.ages.shape
        assert not marks[genomes.ages == 0].any()


def test_a_copy_brings_its_ages_and_shares_nothing(kind, genomes):
    genomes.ages[3] *= 7
    copy, trees = select(genomes, np.array([3])), trees_of(kind, genomes)
    overwrite(genomes, np.array([0, 3]), genomes, np.array([3, 0]))
    assert [kind.decode(genomes, member) for member in (0, 3)] == [trees[3], trees[0]]
    assert kind.decode(copy, 0) == trees[3]
    np.testing.assert_equal(copy.ages[0], genomes.ages[0])
    assert kind.extras(copy, 0) == kind.extras(genomes, 0)


def test_random_controllers_differ_and_follow_from_their_key(kind):
    trees = trees_of(kind, kind.random(20, KEY))
    assert trees == trees_of(kind, kind.random(20, KEY)) == trees_of(kind, kind.encode(trees))
    assert len(set(trees)) > 10


def test_crossing_gives_valid_children_and_leaves_the_parents(kind, genomes):
    parents = concatenate(genomes, kind.random(12, KEY))
    before, members = trees_of(kind, parents), np.arange(24, dtype=np.int32)
    copies, cut = kind.cross(parents, members, KEY)
    assert trees_of(kind, copies) == before
    assert not cut.any()
    children, cut = kind.cross(parents, members[::-1].copy(), KEY)
    assert trees_of(kind, parents) == before != trees_of(kind, children)
    assert not cut[children.ages == 0].any()
    for tree in trees_of(kind, children):
        controller = Controller(type(kind), tree, kind.interface, None)
        assert glassbot.parse(str(controller)) == controller
