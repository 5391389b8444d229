from pathlib import Path

import numpy as np
import pytest

import glassbot
from glassbot.core.errors import InputError
from glassbot.worlds import WORLDS
from tests.worlds.arena.swarm import FIELDS, Swarm

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.parametrize("field", FIELDS)
def test_neighbours_are_the_nearest_robots(field):
    swarm = Swarm(*FIELDS[field])
    for count in {min(count, swarm.count - 1) for count in (0, 1, 3, 7, 99)}:
        for _ in range(31):
            swarm.step(*swarm.random_commands())
        apart = np.abs(swarm.points[:, None] - swarm.points)
        nearest, distances = swarm.world.neighbours(swarm.state, count)
        np.testing.assert_equal(nearest, apart.argsort(axis=1)[:, 1 : count + 1])
        np.testing.assert_allclose(distances, np.sort(apart)[:, 1 : count + 1], rtol=1e-5)


def test_robots_start_anywhere_and_face_any_way():
    swarm = Swarm("gate", episodes=100)
    spans = (swarm.points.real, 0, 1440), (swarm.points.imag, 0, 980), (swarm.headings, -180, 180)
    for values, *span in spans:
        np.testing.assert_allclose(np.histogram(values, 4, span)[0], 650, rtol=0.15)


def test_the_rewards_are_the_papers_snapshots():
    tally = {
        "moving": np.array([1, 0, 1, 0]),
        "collisions": np.array([0, 0, 2, 1]),
        "gate_passes": np.array([0, 1, 2, 0]),
    }
    assert Swarm("avoid").world.rewards["paper"].of(tally).tolist() == [2, 0, -4, -3]
    assert Swarm("gate").world.rewards["paper"].of(tally).tolist() == [2, 10, 12, 0]


def test_the_example_avoids_collisions_at_speed():
    measures = glassbot.evaluate(EXAMPLES / "avoid.fsm", episodes=10).measures
    assert measures["collisions"].high < 0.1
    assert measures["speed"].low > 0.9


def test_a_robot_that_only_drives_crashes_about_16_times_in_1000_cycles():
    measures = glassbot.evaluate(
        glassbot.parse("world avoid state a: Move 4"), episodes=10
    ).measures
    assert measures["collisions"].mean == pytest.approx(16, abs=2)
    assert measures["speed"].mean == pytest.approx(1 - measures["collisions"].mean / 1000)


def test_the_stuck_example_comes_to_a_halt():
    assert glassbot.evaluate(EXAMPLES / "stuck.fsm", episodes=3).measures["speed"].mean < 0.2


def test_a_swarm_whose_pairs_could_fill_the_memory_is_refused():
    field = {"robots": 100_000, "width": 90_000, "height": 60_000}
    WORLDS["avoid"](WORLDS["avoid"].Settings(**field))
    with pytest.raises(InputError, match="fewer or larger"):
        WORLDS["avoid"](WORLDS["avoid"].Settings(**field, robot_diameter=5))
