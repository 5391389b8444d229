"""The chapter's game, with the server in place of the embedded physics and vision."""

import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from glassbot.core.arrays import Bools, Doubles, Ints, Keys, Singles
from glassbot.core.errors import InputError
from glassbot.core.jit import kernel
from glassbot.core.world import Steps, World
from glassbot.worlds.soccer import game
from glassbot.worlds.soccer.bodies import BALL
from glassbot.worlds.soccer.game import PLAYER, SoccerGames
from glassbot.worlds.soccer.server.client import NOISES, Client, Endpoints, join
from glassbot.worlds.soccer.server.launch import launch
from glassbot.worlds.soccer.server.link import Address
from glassbot.worlds.soccer.server.messages import Positions, View, write_command
from glassbot.worlds.soccer.skills import PAUSE
from glassbot.worlds.soccer.world import Soccer

_mark_due = kernel(game.mark_due)
_give_readings = kernel(game.sense)
_begin_skills = kernel(game.act)
_referee = kernel(game.referee)


@contextmanager
def connect(world: Soccer, address: str) -> Iterator[World[Any]]:
    """The same world on a real server: "auto" starts one, and "HOST:PORT" is the user's own."""
    noise = world.settings.noise
    options = {} if noise else dict.fromkeys(NOISES, "0")
    server = launch(options) if address == "auto" else _reach(_parse_address(address))
    with server as endpoints, join(endpoints, noise) as client:
        yield ServerSoccer(world, client)


@dataclass
class _Match:
    """One game, in the first lane of the first page."""

    games: SoccerGames
    client: Client
    view: View | None


def _due(match: _Match, due: Bools) -> bool:
    if match.view:
        for field, reading in match.view._asdict().items():
            match.games.minds[field][0, 0] = reading
    return _mark_due(match.games, match.view is not None, due)


def _sense(match: _Match, wanted: Bools, readings: Singles) -> None:
    _give_readings(match.games, wanted, readings)


def _act(match: _Match, due: Bools, actions: Ints, values: Singles) -> None:
    _begin_skills(match.games, due, actions, values)


def _advance(match: _Match, counters: Doubles) -> None:
    games = match.games
    ball, player = games.bodies[0, BALL], games.bodies[0, PLAYER]
    report = match.client.cycle(write_command(player.command[0], player.power[0], player.angle[0]))
    match.view, player.kicked[0] = report.view, report.kicked
    for body, position in zip((ball, player), report.positions, strict=True):
        body.from_x[0], body.from_y[0] = body.x[0], body.y[0]
        body.x[0], body.y[0] = position
    _referee(games, counters)
    if games.minds[0].plan[0] == PAUSE:
        match.client.place(_positions(games))


def _positions(games: SoccerGames) -> Positions:
    return Positions(*((float(body.x[0]), float(body.y[0])) for body in games.bodies[0]))


class ServerSoccer(World[_Match]):
    """Keys decide where the player starts and which way it searches, but not the server's noise."""

    Settings = Soccer.Settings

    interface = Soccer.interface
    steps = Steps(_due, _sense, _act, _advance)
    agents = Soccer.agents
    counters = Soccer.counters
    measures = Soccer.measures
    rewards = Soccer.rewards
    concurrent = False

    def __init__(self, embedded: Soccer, client: Client) -> None:
        super().__init__(embedded.settings)
        self.cycles = embedded.cycles
        self._embedded = embedded
        self._client = client
        # Every other kernel first runs while nothing moves yet. This one would compile in play.
        _referee(embedded.reset(np.zeros(1, np.uint64)), np.zeros((len(self.counters), 1)))

    @property
    def episodes_in_a_batch(self) -> int:
        return 1

    def reset(self, keys: Keys) -> _Match:
        if len(keys) != 1:
            raise ValueError("a server plays one game at a time")
        games = self._embedded.reset(keys)
        return _Match(games, self._client, self._client.kick_off(_positions(games)))


def _parse_address(text: str) -> Address:
    found = re.fullmatch(r"([\w.-]+):(\d{1,5})", text, re.ASCII)
    if not found or not 0 < int(found[2]) < 2**16:
        raise InputError(f"a server is 'auto' or HOST:PORT, such as localhost:6000, not {text!r}.")
    try:
        return socket.gethostbyname(found[1]), int(found[2])
    except (OSError, UnicodeError):
        raise InputError(f"the host {found[1]!r} is not known.") from None


@contextmanager
def _reach(address: Address) -> Iterator[Endpoints]:
    with (
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as player,
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as trainer,
    ):
        yield Endpoints(player, trainer, address)
