"""The client against a mock on loopback that replays a recorded server."""

import math
import time

import pytest

from glassbot.core.errors import GlassbotError, InputError
from glassbot.worlds.soccer.server import client, connect, link
from glassbot.worlds.soccer.server.messages import read_see
from glassbot.worlds.soccer.world import Soccer, SoccerSettings
from tests.worlds.soccer.play import Games, chase
from tests.worlds.soccer.server.recording import (
    KEYS,
    WORLD,
    address_of,
    loopback_socket,
    mock_server,
    recorded,
)

LINES = recorded()
GREETING, WELCOME, PARAMETERS = LINES[:3]
JOINING = LINES[: LINES.index("trainer < (ok change_mode)") + 1]
UP_TO_FIRST_CYCLE = LINES[: LINES.index("trainer > (done)") + 1]
LEAVING = ["trainer > (change_mode before_kick_off)", "player > (bye)"]


@pytest.fixture(autouse=True)
def no_heartbeat(monkeypatch):
    monkeypatch.setattr(client, "_SECONDS_BETWEEN_HEARTBEATS", 3600)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(link, "PATIENCE", 0.5)


def play(address, world=WORLD):
    with connect(world, address) as on_server:
        return Games(on_server, KEYS).finish(chase)


def test_the_recorded_game_is_played_word_for_word_and_equals_the_embedded_one():
    with mock_server(LINES) as address:
        tally = play(address)
    assert tally["goals"] == 1
    assert tally == Games(WORLD, KEYS).finish(chase)


def test_cycles_that_the_server_played_alone_are_skipped():
    stale = ["player < (see 0 ((b) 1 0) ((g r) 9 9))", "player < (think)"]
    place = LINES.index("trainer < (ok recover)")
    with mock_server([*LINES[:place], *stale, *LINES[place:]]) as address:
        assert play(address)["goals"] == 1


def test_a_busy_caller_is_covered_by_heartbeats(monkeypatch):
    monkeypatch.setattr(client, "_SECONDS_BETWEEN_HEARTBEATS", 0.01)
    lines = [*JOINING, *["player > (done)", "trainer > (done)"] * 2]
    with mock_server(lines) as address, connect(WORLD, address):
        time.sleep(0.2)


def test_both_clients_leave_on_ctrl_c():
    with (
        mock_server([*JOINING, *LEAVING]) as address,
        pytest.raises(KeyboardInterrupt),
        connect(WORLD, address),
    ):
        raise KeyboardInterrupt


def with_parameter(old, new):
    assert old in PARAMETERS
    return [GREETING, WELCOME, PARAMETERS.replace(old, new), "player > (bye)"]


FULL = "player < (error no_more_player_or_goalie_or_illegal_client_version)"
TAKEN = ["trainer > (init (version 19))", "trainer < (error already_have_offline_coach)"]
GARBLED = ["player < (sense_body 1)", "player < (think)"]
TROUBLES = {
    "is full": [GREETING, FULL],
    "two other teams": [GREETING, "player < (error no_more_team)"],
    "left side": [GREETING, "player < (init r 1 before_kick_off)", "player > (bye)"],
    "not of protocol 19: 'HELLO'": [GREETING, "player < HELLO", "player > (bye)"],
    "with server::synch_mode=true": with_parameter("(synch_mode 1)", "(synch_mode 0)"),
    "with server::coach=true": with_parameter("(coach 1)", "(coach 0)"),
    "coach_w_referee=false": with_parameter("(coach_w_referee 0)", "(coach_w_referee 1)"),
    "world.noise is false": with_parameter("(ball_rand 0)", "(ball_rand 0.05)"),
    "has been silent": [*UP_TO_FIRST_CYCLE, *LEAVING],
    "not of protocol 19: '.sense_body": [*UP_TO_FIRST_CYCLE, *GARBLED, *LEAVING],
}


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("complaint", TROUBLES)
def test_an_unfit_server_gets_a_clear_error_and_a_goodbye(complaint):
    with mock_server(TROUBLES[complaint]) as address, pytest.raises(GlassbotError, match=complaint):
        play(address)


def test_a_trainer_waits_for_the_last_one_to_be_noticed_gone():
    with mock_server([*LINES[:3], *TAKEN, *LINES[3:]]) as address:
        assert play(address)["goals"] == 1


@pytest.mark.usefixtures("impatient")
def test_a_trainer_that_stays(monkeypatch):
    monkeypatch.setattr(link, "_SECONDS_BETWEEN_GREETINGS", link.PATIENCE)
    with (
        mock_server([*LINES[:3], *TAKEN, *TAKEN, "player > (bye)"]) as address,
        pytest.raises(GlassbotError, match="already has a trainer"),
    ):
        play(address)


@pytest.mark.usefixtures("impatient")
def test_a_port_that_never_answers():
    with loopback_socket() as mute, pytest.raises(GlassbotError, match="no rcssserver answers"):
        play(address_of(mute))


def test_a_server_that_dies():
    server = mock_server(JOINING)
    with connect(WORLD, server.__enter__()) as world:
        server.__exit__(None, None, None)
        with pytest.raises(GlassbotError, match="has gone"):
            world.reset(KEYS)


@pytest.mark.parametrize("address", ["", "localhost", ":6000", "localhost:0", "localhost:65536"])
def test_a_bad_address_is_refused(address):
    with pytest.raises(InputError, match="HOST:PORT"):
        play(address, Soccer(SoccerSettings()))


@pytest.mark.parametrize(
    ("message", "view"),
    [
        ("(see 5 ((g r) 58 -30) ((f g r t) 5 7) ((b) 6.7 -0 -0.268 -0))", (6.7, 0, 58, -30)),
        ("(see 5 ((g l) 58 -30) ((G) 2 170) ((B) 0.9 -170))", (0.9, -170, math.nan, math.nan)),
        ("(see 5)", (math.nan,) * 4),
    ],
)
def test_see_messages(message, view):
    assert read_see(message) == pytest.approx(view, nan_ok=True)
