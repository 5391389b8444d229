import numpy as np
import pytest

import glassbot
from glassbot.controllers import KINDS
from glassbot.core.interface import NO_ACTION
from glassbot.core.random import derive
from glassbot.episodes.batch import Batch
from glassbot.episodes.recording import record
from glassbot.episodes.scoring import Scorer
from glassbot.worlds import WORLDS
from tests.contract.cases import WORLD_NAMES, fitted_kind, small_world, trees_of

KEY = derive(5, "recording")


def controllers(kind_name, world):
    kind = fitted_kind(kind_name, world)
    trees = trees_of(kind, kind.random(4, KEY))
    return [glassbot.Controller(type(kind), tree, world.interface, None) for tree in trees]


def recorded(text, world_name, **settings):
    world = WORLDS[world_name](WORLDS[world_name].Settings(**settings))
    return record(world, glassbot.parse(text, world_name), KEY)


@pytest.mark.parametrize("world_name", WORLD_NAMES)
@pytest.mark.parametrize("kind_name", list(KINDS))
class TestEveryKindInEveryWorld:
    def test_it_is_the_episode_that_is_scored(self, kind_name, world_name):
        world = small_world(world_name)
        for controller in controllers(kind_name, world):
            kind = controller.kind(world.interface.overlaid(controller.interface))
            genomes = kind.encode([controller.tree])
            scores = Scorer(world, kind).score(genomes, np.zeros(1), np.array([KEY]))
            tally = dict(
                zip(world.counters, record(world, controller, KEY).counters[-1], strict=True)
            )
            for name, measure in world.measures.items():
                assert measure.of(tally).mean() == scores.measures[name][0]

    def test_the_loop_is_not_compiled_again(self, kind_name, world_name):
        world = small_world(world_name)
        kind = fitted_kind(kind_name, world)
        program = kind.express(kind.random(2, KEY))
        batch = Batch(world, kind, program, np.zeros(2 * world.agents), np.array([KEY, KEY]))
        batch.run(1)
        before = list(getattr(batch._loop, "signatures", []))
        record(world, controllers(kind_name, world)[0], KEY)
        assert getattr(batch._loop, "signatures", []) == before

    def test_a_part_is_active_whenever_there_is_an_action(self, kind_name, world_name):
        world = small_world(world_name)
        for controller in controllers(kind_name, world):
            recording = record(world, controller, KEY)
            acts = (recording.actions != NO_ACTION).any(axis=1)
            assert ((recording.activity > 0).any(axis=1) == acts).all()


@pytest.mark.parametrize("name", list(WORLDS))
def test_bodies_start_within_the_scene(name):
    world = small_world(name)
    scene = world.scene()
    x, y, _ = scene.poses(world.reset(np.array([KEY])))
    left, bottom, right, top = scene.bounds
    assert len(x) == world.agents + len(scene.things)
    assert ((left < x) & (x < right) & (bottom < y) & (y < top)).all()
    assert set(scene.events) <= set(world.counters)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("avoid", "state a: TurnLeft 10 if true -> b state b: Move 4"),
        ("soccer", "state a: Turn -40 if true -> b state b: Run 30"),
    ],
)
def test_an_agent_is_drawn_driving_ahead_and_turning_left(name, text):
    x, y, heading = recorded(text, name, cycles=9).poses[:, :, 0].T
    turns = (np.diff(heading) + 180) % 360 - 180
    assert turns.min() == 0 < turns.max()
    first = np.flatnonzero(turns)[0] + 1
    along = np.diff(x + 1j * y)[first:] * np.exp(-1j * np.radians(heading[first:-1]))
    assert abs(np.angle(along[abs(along).argmax()], deg=True)) < 20


def test_the_active_state_is_the_one_that_the_readings_lead_to():
    recording = recorded("state a: Move 4 if h1 > 200 -> b state b: TurnLeft 30", "avoid")
    a, b = recording.activity.swapaxes(0, 1)
    assert b.any()
    assert (a + b == 1).all()
    assert (b[1:] == (a[:-1] == 1) & (recording.readings[1:, 0] > 200)).all()


def test_rules_fire_as_their_sets_say_and_the_overruled_are_negative():
    text = "if h1 is not VeryLow or h1 is VeryLow then Move Low if h1 is High then TurnLeft Low"
    recording = recorded(text, "avoid")
    high = next(item for item in recording.interface.input("h1").fuzzy_sets if item.name == "High")
    expected = np.interp(recording.readings[:, 0], high[1:], [0, 1, 1, 0])
    assert ((expected > 0) & (expected < 1)).any()
    np.testing.assert_allclose(recording.activity[:, 1], expected, atol=1e-6)
    assert ((recording.activity[:, 0] < 0) == (expected > 0)).all()


def test_a_large_swarm_is_recorded_briefly_and_its_crowd_sparsely():
    recording = recorded("state a: Move 4", "avoid", robots=2600, width=14400.0, height=9800.0)
    assert recording.poses.shape == (769, 3, 32)
    assert (recording.crowd.shape, recording.crowd_every) == ((60, 3, 2568), 13)
