"""Games on the real server."""

import shutil

import numpy as np
import pytest

from glassbot.core.random import derive_many
from glassbot.worlds.soccer.server import connect
from glassbot.worlds.soccer.world import Soccer, SoccerSettings
from tests.worlds.soccer.play import Games, always, chase

pytestmark = pytest.mark.skipif(not shutil.which("rcssserver"), reason="rcssserver is not on PATH")


def counters_on(server, keys, player):
    return np.array([list(Games(server, [key]).finish(player).values()) for key in keys])[..., 0].T


def restless(readings):
    """Uses every skill, and tires itself out."""
    action, _ = chase(readings)
    whim = np.nan_to_num(readings[1] + readings[3], nan=-1).astype(int) % 30
    return np.where(whim < 10, whim, action), 100


def test_without_noise_the_server_plays_the_embedded_games():
    world, keys = Soccer(SoccerSettings(noise=False, cycles=600)), derive_many(0, "live", 4)
    players = [always("DoNothing"), chase, restless]
    with connect(world, "auto") as server:
        real = [counters_on(server, keys, player) for player in players]
    for player, counters in zip(players, real, strict=True):
        assert counters.tolist() == np.array([*Games(world, keys).finish(player).values()]).tolist()


def test_with_noise_the_server_gives_the_embedded_score():
    world, keys = Soccer(SoccerSettings()), derive_many(1, "live", 20)
    with connect(world, "auto") as server:
        goals = counters_on(server, keys, chase)[world.counters.index("goals")]
    assert goals.mean() == pytest.approx(Games(world, keys).finish(chase)["goals"].mean(), rel=0.1)
