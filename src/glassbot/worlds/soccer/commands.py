"""What the body commands dash, turn and kick do, and the stamina that dashes cost."""

import math

import numpy as np

from glassbot.core.angles import angle_of, direction, wrap
from glassbot.core.arrays import Record
from glassbot.core.jit import jitable
from glassbot.worlds.soccer.bodies import (
    BALL_RADIUS,
    DASH,
    FOR_COMMAND,
    KICK,
    PLAYER_RADIUS,
    TURN,
    draws,
    length,
    scatter,
    squared_distance,
)
from glassbot.worlds.soccer.lanes import padded
from glassbot.worlds.soccer.motion import BALL_MOBILITY, PLAYER_MOBILITY

TOP_POWER = 100.0
_DASH_POWER_RATE = 0.006
_SIDE_DASH_RATE = 0.4
_BACK_DASH_RATE = 0.7
_INERTIA = 5.0

_KICK_POWER_RATE = 0.027
_KICKABLE_MARGIN = 0.7
_REACH = PLAYER_RADIUS + BALL_RADIUS + _KICKABLE_MARGIN
_KICK_NOISE = 0.1

_FULL_STAMINA = 8000.0
_FULL_CAPACITY = 130600.0
_EXTRA_STAMINA = 50.0
_STAMINA_GAIN = 45.0
_TIRED = 0.3 * _FULL_STAMINA
_RESTED = 0.6 * _FULL_STAMINA
_LEAST_RECOVERY, _RECOVERY_LOSS = 0.5, 0.002
_LEAST_EFFORT, _EFFORT_LOSS, _EFFORT_GAIN = 0.6, 0.005, 0.01


def refresh(player: Record) -> None:
    player.stamina, player.capacity = _FULL_STAMINA, _FULL_CAPACITY
    player.effort = player.recovery = 1


@jitable
def obey(player: Record, ball: Record, lanes: int, cycle: int, noise: float) -> None:
    """Turn a player's command into accelerations, before anything moves."""
    kicks = 0
    for lane in range(padded(lanes)):
        in_reach = squared_distance(player, ball, lane) <= _REACH * _REACH
        kicked = (player.command[lane] == KICK) & in_reach
        player.kicked[lane] = kicked
        kicks += kicked
    if kicks:
        for lane in range(lanes):
            if player.kicked[lane]:
                _kick(player, ball, lane, cycle, noise)
    for lane in range(padded(lanes)):
        rotation = _dash(player, lane) + _turn(player, lane)
        error = noise * PLAYER_MOBILITY.noise * (2 * draws(player, lane, cycle, FOR_COMMAND)[0] - 1)
        player.facing[lane] = wrap(player.facing[lane] + rotation * (1 + error))
        _recover(player, lane)


@jitable
def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@jitable
def _dash(player: Record, lane: int) -> float:
    """Pay for a dash and accelerate. Return the angle by which the player veers."""
    power = _within(player.power[lane], 0.0, TOP_POWER) * (player.command[lane] == DASH)
    angle = np.rint(_within(player.angle[lane], -180.0, 180.0))
    paid = min(power, player.stamina[lane] + _EXTRA_STAMINA)
    player.stamina[lane] = max(player.stamina[lane] - paid, 0.0)
    # The server gives the right leg more than the left when a player cannot pay in full.
    left, right = paid, 2 * paid * power / (paid + power) if paid < power else paid
    gain = player.effort[lane] * _DASH_POWER_RATE * _dash_rate(abs(angle) * (1 / 90))
    cosine, sine = direction(player.facing[lane] + angle)
    acceleration = gain * (left + right) / 2
    player.ax[lane], player.ay[lane] = acceleration * cosine, acceleration * sine
    return float(gain * (left - right) * direction(angle)[0] * (90 / math.pi / PLAYER_RADIUS))


@jitable
def _dash_rate(right_angles: float) -> float:
    if right_angles <= 1:
        return 1 - (1 - _SIDE_DASH_RATE) * right_angles
    return _SIDE_DASH_RATE + (_BACK_DASH_RATE - _SIDE_DASH_RATE) * (right_angles - 1)


@jitable
def _turn(player: Record, lane: int) -> float:
    moment: float = _within(player.angle[lane], -180.0, 180.0) * (player.command[lane] == TURN)
    return moment / (1 + _INERTIA * length(player.vx[lane], player.vy[lane]))


@jitable
def _kick(player: Record, ball: Record, lane: int, cycle: int, noise: float) -> None:
    power = _within(player.power[lane], -TOP_POWER, TOP_POWER)
    dx, dy = ball.x[lane] - player.x[lane], ball.y[lane] - player.y[lane]
    aside = abs(wrap(angle_of(dx, dy) - player.facing[lane])) / 180
    away = (length(dx, dy) - PLAYER_RADIUS - BALL_RADIUS) / _KICKABLE_MARGIN
    awkwardness = (aside + away) / 4
    push = power * _KICK_POWER_RATE * (1 - awkwardness)
    cosine, sine = direction(player.facing[lane] + _within(player.angle[lane], -180.0, 180.0))
    pace = length(ball.vx[lane], ball.vy[lane]) / (BALL_MOBILITY.top_speed * BALL_MOBILITY.decay)
    spread = noise * _KICK_NOISE * power / TOP_POWER * (1 + awkwardness + pace / 2)
    noise_x, noise_y = scatter(draws(player, lane, cycle, FOR_COMMAND), spread)
    ball.ax[lane] += push * cosine + noise_x
    ball.ay[lane] += push * sine + noise_y


@jitable
def _recover(player: Record, lane: int) -> None:
    stamina, effort, recovery = player.stamina[lane], player.effort[lane], player.recovery[lane]
    if stamina <= _TIRED:
        recovery = max(recovery - _RECOVERY_LOSS, _LEAST_RECOVERY)
        effort = max(effort - _EFFORT_LOSS, _LEAST_EFFORT)
    if stamina >= _RESTED:
        effort = min(effort + _EFFORT_GAIN, 1.0)
    gain = min(_STAMINA_GAIN * recovery, _FULL_STAMINA - stamina, player.capacity[lane])
    player.stamina[lane] = stamina + gain
    player.effort[lane], player.recovery[lane] = effort, recovery
    player.capacity[lane] -= gain
