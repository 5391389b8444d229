import math

import numpy as np
import pytest
from pydantic import ValidationError

from glassbot.core.random import derive_many
from glassbot.worlds.soccer.bodies import BALL, DASH, KICK, NO_COMMAND, TURN
from glassbot.worlds.soccer.game import PLAYER
from glassbot.worlds.soccer.vocabulary import INTERFACE
from glassbot.worlds.soccer.world import Soccer, SoccerSettings
from tests.worlds.soccer.play import Games, always, chase


def games(count=1, **settings):
    return Games(Soccer(SoccerSettings(**settings)), derive_many(7, "games", count))


def scene(player, ball=(0, 0), ball_velocity=(0, 0), **settings):
    """One game without noise. The player is (x, y, facing)."""
    game = games(noise=False, **settings)
    me, it = game.state.bodies[0, PLAYER], game.state.bodies[0, BALL]
    me.x[0], me.y[0], me.facing[0] = player
    it.x[0], it.y[0], it.vx[0], it.vy[0] = *ball, *ball_velocity
    return game


def commands(game, player, cycles):
    """What the body is told in each cycle, with a star where the player decided."""
    me, told = game.state.bodies[0, PLAYER], []
    for _ in range(cycles):
        game.cycle(player)
        power, angle = me.power[0], me.angle[0] + 0
        text = {
            NO_COMMAND: "-",
            DASH: f"dash {power:g} {angle:g}",
            TURN: f"turn {angle:g}",
            KICK: f"kick {power:g} {angle:g}",
        }[me.command[0]]
        told.append(f"*{text}" if game.due[0] else text)
    return told


AT_BALL = (-0.5, 0, 20)
FAR = (-10, 0, 20)


@pytest.mark.parametrize(
    ("action", "start", "expected"),
    [
        ("KickTowardMyGoal", AT_BALL, ["*kick 40 -20", "-"]),
        ("DribbleTowardMyGoal", AT_BALL, ["*kick 40 -20", "dash 40 -20"]),
        ("Kick", AT_BALL, ["*kick 40 0", "-"]),
        ("Dribble", AT_BALL, ["*kick 40 0", "dash 40 0"]),
        ("Dribble", FAR, ["*kick 40 0", "dash 40 0", "*kick 40 0"]),
        ("GoToBall", FAR, ["*turn -20", "dash 40 0", "dash 40 0", "dash 40 0"]),
        ("GoToBall", AT_BALL, ["*-", "-", "*-"]),
        ("RunTowardBall", FAR, ["*turn -20", "dash 40 0", "*dash 40 0", "-"]),
        ("RunTowardBall", (-10, 0, 10), ["*dash 40 0", "-"]),
        ("RunTowardMyGoal", (-10, 0, -11), ["*turn 11", "dash 40 0", "*dash 40 0", "-"]),
        ("Run", FAR, ["*dash 40 0", "-", "*dash 40 0"]),
        ("Turn", FAR, ["*turn 40", "-", "*turn 40"]),
        ("DoNothing", FAR, ["*-", "-", "*-"]),
    ],
)
def test_a_skill_gives_its_commands(action, start, expected):
    assert commands(scene(start), always(action, 40), len(expected)) == expected


@pytest.mark.parametrize(
    "action",
    [
        None,
        "KickTowardMyGoal",
        "DribbleTowardMyGoal",
        "GoToBall",
        "RunTowardBall",
        "RunTowardMyGoal",
    ],
)
def test_a_player_searches_when_it_has_no_decision_or_cannot_see_its_aim(action):
    assert commands(scene((-10, 0, 180)), always(action, 40), 2) in (
        ["*turn 90", "-"],
        ["*turn -90", "-"],
    )


def test_searches_go_either_way():
    turns = commands(games(), always(None), 100)[::2]
    assert 15 < turns.count("*turn 90") == 50 - turns.count("*turn -90") < 35


def test_go_to_ball_ends_within_reach():
    game = scene(FAR)
    told = commands(game, always("GoToBall", 50), 40)
    assert [text for text in told if text.startswith("*")][:2] == ["*turn -20", "*-"]
    assert game.readings[0, 0] <= 1


def test_go_to_ball_follows_the_ball_until_it_is_lost():
    # Two cycles on, the ball is 4.28 m ahead and 1.94 m to the right, or 7.76 m and out of view.
    followed = commands(scene((-5, 0, 0), ball_velocity=(0, 1)), always("GoToBall", 50), 4)
    assert followed == ["*dash 50 0", "dash 50 0", "turn 24", "dash 50 0"]
    lost = commands(scene((-5, 0, 0), ball_velocity=(0, 4)), always("GoToBall", 50), 3)
    assert lost[2] in ("*turn 90", "*turn -90")


def test_a_dribble_can_be_made_to_seek_the_ball():
    dribble = always("Dribble", 40)
    assert commands(scene(FAR, dribble_seeks_ball=True), dribble, 2) == ["*turn -20", "dash 40 0"]
    assert commands(scene(AT_BALL, dribble_seeks_ball=True), dribble, 1) == ["*kick 40 0"]


@pytest.mark.parametrize(
    ("player", "expected"),
    [
        ((-10, 0, 20), [10, -20, 62.8, -20]),
        ((-10, 0, 61), [math.nan] * 4),
        ((-2, 0, 170), [2, -170, math.nan, math.nan]),
        ((51, 0, 180), [49.4, 0, math.nan, math.nan]),
    ],
)
def test_readings(player, expected):
    game = scene(player)
    game.cycle(always("DoNothing"))
    assert list(game.readings[:, 0]) == pytest.approx(expected, nan_ok=True)


def test_only_kicks_that_reach_the_ball_count():
    assert scene(AT_BALL).finish(always("Kick", 100))["kicks"] == 1


@pytest.mark.parametrize("action", ["DoNothing", "Turn", None])
def test_a_game_ends_after_100_cycles_without_movement(action):
    assert games().finish(always(action, 30))["cycles"] == 100


@pytest.mark.parametrize(
    ("ball", "velocity"), [((0, 33), (0, 1)), ((51.5, 20), (1, 0)), ((-51.5, 0), (-1, 0))]
)
def test_a_game_ends_with_the_ball_out_or_in_the_wrong_goal(ball, velocity):
    tally = scene(FAR, ball, velocity).finish(always("Run", 50))
    assert (tally["cycles"], tally["goals"]) == (2, 0)


def test_a_game_ends_on_time():
    assert games(cycles=333).finish(always("Run", 50))["cycles"] == 333


def test_the_goal_limit_ends_a_game():
    tally = games(20, goal_limit=2).finish(chase)
    assert (tally["goals"] == 2).all()
    assert tally["cycles"].max() < 1200


def test_after_a_goal_play_starts_again_with_the_stamina_that_is_left():
    game = scene((40, 0, 30), (51.5, 0), (1, 0))
    me, ball = game.state.bodies[0, PLAYER], game.state.bodies[0, BALL]
    commands(game, always("Dribble", 100), 2)
    assert game.tally["goals"] == 1
    assert (ball.x[0], ball.y[0], ball.vx[0], me.vx[0], me.facing[0]) == (0, 0, 0, 0, 0)
    assert me.x[0] < 0
    assert me.stamina[0] == 7945
    assert commands(game, always("Run", 50), 3) == ["-", "-", "*dash 50 0"]


def test_players_start_all_over_their_own_half():
    players = games(640).state.bodies[:, PLAYER]
    assert [players["x"].min(), players["x"].max()] == pytest.approx([-52, -0.5], abs=0.5)
    assert [players["y"].min(), players["y"].max()] == pytest.approx([-34, 34], abs=0.5)


def test_a_game_does_not_depend_on_its_batch():
    def erratic(readings):
        action, value = chase(readings)
        return np.where(readings[0] == np.float32(20.1), 9, action + 2 * (readings[2] < 35)), value

    world, keys = Soccer(SoccerSettings(cycles=600)), derive_many(3, "games", 150)
    together = Games(world, keys)
    together.finish(erratic)
    assert len(set(together.tally["cycles"])) > 30
    for chosen in (np.arange(149, 0, -2), [0], [64]):
        apart = Games(world, keys[chosen])
        apart.finish(erratic)
        assert (apart.counters == together.counters[:, chosen]).all()


def test_the_paper_reward_is_one_less_the_chapters_fitness():
    tally = {
        "goals": np.array([3.0, 10, 0, 0, 0, 0]),
        "kicks": np.array([9.0, 30, 12, 0, 1, 0]),
        "cycles": np.array([1200.0, 900, 600, 100, 0, 0]),
    }
    assert 1 - Soccer.rewards["paper"].of(tally) == pytest.approx([1 / 6, 0.05, 0.99, 1, 0.5, 1])
    assert Soccer.rewards["goals"].of(tally) == pytest.approx([3.1, 10.1, 0.1, 0, 0.1, 0])
    assert list(Soccer.measures["scored"].of(tally)) == [1, 1, 0, 0, 0, 0]


def test_an_inputs_sets_cover_its_range_and_sum_to_one():
    for item in INTERFACE.inputs:
        readings = np.linspace(item.low, item.high, 1001)[1:-1]
        grades = [np.interp(readings, corners, [0, 1, 1, 0]) for _, *corners in item.sets]
        assert sum(grades) == pytest.approx(1)
    assert INTERFACE.input("Ball.distance").sets[:2] == (
        ("At", 0, 0, 0.7, 1.2),
        ("VeryNear", 0.7, 1.2, 2.9, 4.3),
    )


def test_an_actions_sets_are_symmetric_about_their_peaks():
    sets = INTERFACE.action("Kick").sets
    assert [(item.start + item.end) / 2 for item in sets] == [5, 20, 35, 50, 65, 80, 97]
    assert INTERFACE.action("Turn").sets[2] == ("Left", -67.5, -52.5, -37.5, -22.5)


@pytest.mark.parametrize("settings", [{"cycles": 0}, {"goal_limit": 0}, {"noise": 1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        SoccerSettings(**settings)
