"""The messages of protocol 19 that a lone player and its trainer need."""

import math
import re
from typing import NamedTuple

from glassbot.core.errors import GlassbotError
from glassbot.worlds.soccer.bodies import DASH, KICK, TURN

TEAM = "glassbot"

_NUMBER = r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)"
_PAIR = rf" {_NUMBER} {_NUMBER}"
_SEEN_BALL = re.compile(rf"\(\([bB]\){_PAIR}")
_SEEN_GOAL = re.compile(rf"\(\(g r\){_PAIR}")
_KICKS = re.compile(r"\(kick (\d+)\)")
_PARAMETER = re.compile(rf"\((\w+) {_NUMBER}\)")


class View(NamedTuple):
    """NaN is unknown."""

    ball_distance: float
    ball_direction: float
    goal_distance: float
    goal_direction: float


class Positions(NamedTuple):
    ball: tuple[float, float]
    player: tuple[float, float]


def write_command(command: int, power: float, angle: float) -> str:
    forms = {DASH: "(dash {0!r} {1!r})", TURN: "(turn {1!r})", KICK: "(kick {0!r} {1!r})"}
    return forms.get(command, "").format(float(power), float(angle))


def read_see(message: str) -> View:
    return View(*_seen(_SEEN_BALL, message), *_seen(_SEEN_GOAL, message))


def read_kicks(sense_body: str) -> int:
    """How many of the player's kicks have reached the ball since it connected."""
    return int(_find(_KICKS, sense_body)[1])


def read_look(message: str, shirt: int) -> Positions:
    ball = _find(rf"\(\(b\){_PAIR}", message)
    player = _find(rf'\(\(p "{TEAM}" {shirt}\){_PAIR}', message)
    return Positions(_pair(ball), _pair(player))


def read_init(message: str) -> tuple[str, int]:
    """The side and the shirt number that a player is given."""
    found = _find(r"^\(init ([lr]) (\d+)", message)
    return found[1], int(found[2])


def read_parameters(message: str) -> dict[str, float]:
    return {name: float(value) for name, value in _PARAMETER.findall(message)}


def _seen(pattern: re.Pattern[str], message: str) -> tuple[float, float]:
    found = pattern.search(message)
    return _pair(found) if found else (math.nan, math.nan)


def _pair(found: re.Match[str]) -> tuple[float, float]:
    return float(found[1]), float(found[2])


def _find(pattern: re.Pattern[str] | str, message: str) -> re.Match[str]:
    found = re.search(pattern, message)
    if not found:
        raise GlassbotError(f"the server's message is not of protocol 19: {message[:80]!r}.")
    return found
