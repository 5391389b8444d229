import numpy as np
import pytest

from tests.worlds.arena.swarm import FIELDS, Swarm, clearance, distance_to_wall

ROUNDING = 2e-3


class Budget:
    """What is left of one robot's last command."""

    name, left = "Stop", 0

    def spend(self, name, value):
        """The millimetres and degrees of this cycle."""
        if name != "Idle":
            self.name, self.left = name, value
        spent = min(self.left, 4 if self.name == "Move" else 10)
        self.left -= spent
        sense = {"TurnLeft": 1, "TurnRight": -1}.get(self.name, 0)
        return spent * (self.name == "Move"), spent * sense


@pytest.mark.parametrize("field", FIELDS)
def test_moves_and_crashes_match_a_twin_that_moves_one_robot_at_a_time(field):
    swarm = Swarm(*FIELDS[field], episodes=2)
    budgets = [Budget() for _ in range(swarm.count)]
    for _ in range(60):
        points, headings, commands = swarm.points, swarm.headings, swarm.random_commands()
        swarm.counters.fill(0)
        swarm.step(*commands)
        ends, turns = swarm.points, swarm.headings - headings
        for robot, command in enumerate(zip(*commands, strict=True)):
            stride, swing = budgets[robot].spend(*command)
            goal = points[robot] + stride * np.exp(1j * np.radians(headings[robot]))
            gap = clearance(swarm, goal, points[swarm.others(robot)]) if stride else np.inf
            crashed = swarm.tally["collisions"][robot]
            assert crashed == (gap < 0) or abs(gap) < ROUNDING
            assert swarm.tally["distance"][robot] == (0 if crashed else stride)
            assert swarm.tally["moving"][robot] == (stride > 0)
            if crashed:
                assert abs(ends[robot] - points[robot]) <= 4 + ROUNDING
            else:
                assert abs(ends[robot] - goal) < ROUNDING
                assert abs((turns[robot] - swing + 180) % 360 - 180) < ROUNDING
            points[robot] = ends[robot]


@pytest.mark.parametrize("field", FIELDS)
def test_no_robot_ever_overlaps_anything_or_leaves_the_field(field):
    swarm = Swarm(*FIELDS[field], episodes=3, seed=1)
    settings, robots = swarm.world.settings, swarm.world.agents
    for cycle in range(1000):
        points = swarm.points.reshape(-1, robots)
        apart = np.abs(points[:, :, None] - points[:, None])[:, ~np.eye(robots, dtype=bool)]
        assert (apart > 2 * swarm.radius - ROUNDING).all()
        for wall in swarm.walls:
            assert distance_to_wall(points, wall).min() > swarm.radius - ROUNDING
        assert 0 < points.real.min() <= points.real.max() < settings.width
        assert 0 < points.imag.min() <= points.imag.max() < settings.height
        swarm.step(*(swarm.random_commands() if cycle % 200 < 50 else ("Move", 4)))
    assert swarm.tally["collisions"].sum() > 0


@pytest.mark.parametrize(
    ("commands", "driven", "turned"),
    [
        ([("Move", 10), *[("Idle", 99)] * 4], 10, 0),
        ([("Move", 255), ("Stop", 99), ("Idle", 99)], 4, 0),
        ([("Move", 255), (None, 99), ("Idle", 99)], 4, 0),
        ([("Move", 255), ("TurnLeft", 25), *[("Idle", 99)] * 4], 4, 25),
        ([("TurnRight", 255), ("TurnRight", 3), ("Idle", 99)], 0, -13),
    ],
)
def test_a_command_is_a_budget(commands, driven, turned):
    swarm = Swarm.posed((700, 500, 0))
    for command in commands:
        swarm.step(*command)
    assert (swarm.points[0], swarm.headings[0]) == (700 + driven + 500j, turned)


def test_a_crash_charges_the_robot_that_moved_and_throws_it_anywhere_nearby():
    poses = [(100 * column + x, 100, 0) for column in range(1, 300) for x in (0, 29.9)]
    swarm = Swarm.posed(*poses, width=31_000)
    before = swarm.points
    swarm.step(["Move", "Stop"] * 299, 4)
    thrown = (swarm.points - before)[::2]
    assert swarm.tally["collisions"].tolist() == [1, 0] * 299
    assert (swarm.points == before)[1::2].all()
    assert np.mean(np.abs(thrown) ** 2) == pytest.approx(16 / 2, rel=0.15)
    for angles in (swarm.headings[::2], np.angle(thrown, deg=True)):
        assert np.histogram(angles, 4, (-180, 180))[0].min() > 50


def test_a_gate_pass_runs_from_one_width_clear_to_one_width_clear():
    swarm = Swarm("gate", {"robots": 12, "width": 260, "height": 200, "gate_width": 120}, 2)
    sides, passes = [[] for _ in range(swarm.count)], np.zeros(swarm.count)
    for _ in range(1500):
        for robot, past in enumerate(swarm.points.real - 130):
            if abs(past) >= 26:
                passes[robot] += sides[robot] == [past < 0]
                sides[robot] = [past > 0]
        np.testing.assert_equal(swarm.tally["gate_passes"], passes)
        swarm.step(*swarm.random_commands())
    assert passes.sum() > 10


def test_jitter_in_the_gap_earns_nothing():
    swarm = Swarm.posed((690, 490, 0), name="gate")
    for _ in range(4):
        for command in [("Move", 4)] * 13 + [("TurnLeft", 10)] * 18:
            swarm.step(*command)
    assert swarm.tally["gate_passes"][0] == 0
    for _ in range(15):
        swarm.step("Move", 4)
    assert swarm.tally["gate_passes"][0] == 1
