"""The pitch as a replay draws it."""

import numpy as np

from glassbot.core.arrays import Array
from glassbot.core.scene import Beam, Line, Scene
from glassbot.worlds.soccer.bodies import BALL, BALL_RADIUS, PLAYER_RADIUS
from glassbot.worlds.soccer.game import PLAYER, SoccerGames
from glassbot.worlds.soccer.motion import HALF_LENGTH, HALF_WIDTH, POST_Y
from glassbot.worlds.soccer.vision import VIEW_ANGLE

_CIRCLE, _GOAL_DEPTH, _SURROUND = 9.15, 2.44, 3.5
_PENALTY_AREA, _GOAL_AREA = (16.5, 20.16), (5.5, 9.16)
_VIEW_DRAWN = 12


def soccer_scene() -> Scene:
    turn = np.linspace(0, 2 * np.pi, 49)
    circle = (_CIRCLE * np.column_stack([np.cos(turn), np.sin(turn)])).round(2).ravel().tolist()
    areas = (HALF_LENGTH, HALF_WIDTH), _PENALTY_AREA, _GOAL_AREA
    right, top = HALF_LENGTH + _SURROUND, HALF_WIDTH + _SURROUND
    return Scene(
        bounds=(-right, -top, right, top),
        poses=_poses,
        radius=PLAYER_RADIUS,
        things=[("ball", BALL_RADIUS)],
        walls=[_box(side, -_GOAL_DEPTH, POST_Y) for side in (-1, 1)],
        markings=[circle, *(_box(side, *area) for side in (-1, 1) for area in areas)],
        beams=[Beam(0, VIEW_ANGLE, _VIEW_DRAWN)],
        events=["kicks", "goals"],
        agent="player",
    )


def _box(side: int, depth: float, half_width: float) -> Line:
    """A closed rectangle that stands on a goal line."""
    line, inner = side * HALF_LENGTH, side * (HALF_LENGTH - depth)
    near, far = (line, half_width, inner, half_width), (inner, -half_width, line, -half_width)
    return (*near, *far, line, half_width)


def _poses(games: SoccerGames) -> Array:
    """The server's y runs downward, and its angles clockwise."""
    bodies = games.bodies[0]
    poses = np.array([bodies["x"][:, 0], -bodies["y"][:, 0], -bodies["facing"][:, 0]])
    return poses[:, [PLAYER, BALL]]
