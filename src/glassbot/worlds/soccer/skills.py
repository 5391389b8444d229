"""The chapter's skills: how a decision becomes body commands, from nothing but `see` messages."""

import math

import numpy as np

from glassbot.core.arrays import Record
from glassbot.core.interface import NO_ACTION
from glassbot.core.jit import jitable
from glassbot.worlds.soccer.bodies import DASH, FOR_SEARCH, KICK, NO_COMMAND, TURN, draws
from glassbot.worlds.soccer.lanes import page_type
from glassbot.worlds.soccer.vocabulary import (
    DRIBBLE_AHEAD,
    DRIBBLE_TOWARD_GOAL,
    GO_TO_BALL,
    KICK_AHEAD,
    KICK_TOWARD_GOAL,
    RUN_AHEAD,
    RUN_TOWARD_BALL,
    RUN_TOWARD_GOAL,
    TURN_BY,
)

# What is left of a skill.
FINISHED, ONE_DASH, CHASE, PAUSE = range(4)

MIND = page_type(
    # The last `see`. NaN is unknown.
    ball_distance=np.float64,
    ball_direction=np.float64,
    goal_distance=np.float64,
    goal_direction=np.float64,
    # What is left for this cycle, and what will be left for the next.
    plan=np.int64,
    next_plan=np.int64,
    dash_angle=np.float64,
    deciding=np.int64,
)

# The largest reported distance at which the ball is always within reach.
_AT_BALL = 1.0
_ON_COURSE = 10.0
_SEARCH_TURN = 90.0


@jitable
def carry_on(mind: Record, player: Record, lane: int, sees: bool) -> None:
    """Give this cycle's command of a skill under way, or mark the player as deciding."""
    plan, bearing = mind.plan[lane], mind.ball_direction[lane]
    chasing = (plan == CHASE) & ((not sees) | (mind.ball_distance[lane] > _AT_BALL))
    turning = chasing & sees & (abs(bearing) > _ON_COURSE)
    dashing = chasing | (plan == ONE_DASH)
    dash_angle = mind.dash_angle[lane]
    player.command[lane] = TURN if turning else DASH if dashing else NO_COMMAND
    player.angle[lane] = bearing if turning else dash_angle
    mind.next_plan[lane] = CHASE if chasing else FINISHED
    mind.deciding[lane] = sees & (not dashing) & (plan != PAUSE)


@jitable
def begin(
    mind: Record, player: Record, lane: int, cycle: int, action: int, value: float, seeks: bool
) -> None:
    """Give the first command of a skill. With `seeks`, a dribble runs to a ball out of reach."""
    dribbles = action in (DRIBBLE_AHEAD, DRIBBLE_TOWARD_GOAL)
    if seeks and dribbles and not mind.ball_distance[lane] <= _AT_BALL:
        action = RUN_TOWARD_BALL
    aim = _aim(mind, lane, action)
    if math.isnan(aim):
        left = draws(player, lane, cycle, FOR_SEARCH)[0] < 0.5
        action, value = TURN_BY, -_SEARCH_TURN if left else _SEARCH_TURN
    command, angle, plan = _opening(action, value, aim, mind.ball_distance[lane])
    player.command[lane], player.power[lane], player.angle[lane] = command, value, angle
    mind.next_plan[lane], mind.dash_angle[lane] = plan, angle if command == KICK else 0.0


@jitable
def _aim(mind: Record, lane: int, action: int) -> float:
    """The bearing that a skill works toward, or NaN if the player must search."""
    if action in (KICK_TOWARD_GOAL, DRIBBLE_TOWARD_GOAL, RUN_TOWARD_GOAL):
        return float(mind.goal_direction[lane])
    if action in (GO_TO_BALL, RUN_TOWARD_BALL):
        return float(mind.ball_direction[lane])
    return math.nan if action == NO_ACTION else 0.0


@jitable
def _opening(action: int, value: float, aim: float, ball_distance: float) -> tuple[int, float, int]:
    """A skill's first command, that command's angle, and what is left after it."""
    on_course = abs(aim) <= _ON_COURSE
    if action in (KICK_TOWARD_GOAL, KICK_AHEAD):
        return KICK, aim, FINISHED
    if action in (DRIBBLE_TOWARD_GOAL, DRIBBLE_AHEAD):
        return KICK, aim, ONE_DASH
    if action == GO_TO_BALL and ball_distance > _AT_BALL:
        return (DASH, 0.0, CHASE) if on_course else (TURN, aim, CHASE)
    if action in (RUN_TOWARD_BALL, RUN_TOWARD_GOAL, RUN_AHEAD):
        return (DASH, 0.0, FINISHED) if on_course else (TURN, aim, ONE_DASH)
    if action == TURN_BY:
        return TURN, value, FINISHED
    return NO_COMMAND, 0.0, FINISHED
