"""How bodies move, and how they bounce off the goal posts."""

import math
from typing import NamedTuple

from glassbot.core.angles import direction
from glassbot.core.arrays import Record
from glassbot.core.jit import jitable
from glassbot.worlds.soccer.bodies import (
    BALL_RADIUS,
    FOR_CONTACT,
    FOR_MOVEMENT,
    PLAYER_RADIUS,
    draws,
    length,
    scatter,
)
from glassbot.worlds.soccer.lanes import padded

HALF_LENGTH = 52.5
HALF_WIDTH = 34.0
_POST_RADIUS = 0.06
_POST_X = HALF_LENGTH - _POST_RADIUS
POST_Y = 14.02 / 2 + _POST_RADIUS


class Mobility(NamedTuple):
    radius: float
    decay: float
    noise: float
    top_speed: float
    top_acceleration: float


BALL_MOBILITY = Mobility(BALL_RADIUS, decay=0.94, noise=0.05, top_speed=3.0, top_acceleration=2.7)
PLAYER_MOBILITY = Mobility(
    PLAYER_RADIUS, decay=0.4, noise=0.1, top_speed=1.05, top_acceleration=1.0
)


@jitable
def move(body: Record, mobility: Mobility, lanes: int, cycle: int, noise: float) -> None:
    """Spend a body's acceleration, and let it move for one cycle."""
    clearance = mobility.radius + _POST_RADIUS
    near_posts = 0
    for lane in range(padded(lanes)):
        vx, vy, speed = _accelerated(body, mobility, lane)
        draw = draws(body, lane, cycle, FOR_MOVEMENT)
        noise_x, noise_y = scatter(draw, noise * mobility.noise * speed)
        x, y, vx, vy = body.x[lane], body.y[lane], vx + noise_x, vy + noise_y
        body.from_x[lane], body.from_y[lane] = x, y
        body.x[lane], body.y[lane] = x + vx, y + vy
        body.vx[lane], body.vy[lane] = vx * mobility.decay, vy * mobility.decay
        body.ax[lane] = body.ay[lane] = 0.0
        near_post = (abs(abs(x) - _POST_X) <= abs(vx) + clearance) & (
            abs(abs(y) - POST_Y) <= abs(vy) + clearance
        )
        body.near_post[lane] = near_post
        near_posts += near_post
    if near_posts:
        for lane in range(lanes):
            if body.near_post[lane]:
                _move_near_post(body, clearance, mobility.decay, lane, cycle)


@jitable
def _accelerated(body: Record, mobility: Mobility, lane: int) -> tuple[float, float, float]:
    """The new velocity, and its length. The top speed binds only a body that accelerates."""
    ax, ay = body.ax[lane], body.ay[lane]
    acceleration = length(ax, ay)
    share = mobility.top_acceleration / max(acceleration, mobility.top_acceleration)
    vx, vy = body.vx[lane] + ax * share, body.vy[lane] + ay * share
    speed = length(vx, vy)
    share = mobility.top_speed / max(speed, mobility.top_speed) if acceleration > 0 else 1.0
    return vx * share, vy * share, speed * share


@jitable
def _move_near_post(body: Record, clearance: float, decay: float, lane: int, cycle: int) -> None:
    """Take the last step again, this time with the nearest post in the way."""
    post_x = _POST_X if body.from_x[lane] > 0 else -_POST_X
    post_y = POST_Y if body.from_y[lane] > 0 else -POST_Y
    x, y = body.from_x[lane] - post_x, body.from_y[lane] - post_y
    vx, vy = body.vx[lane] / decay, body.vy[lane] / decay
    if length(x, y) < clearance:
        if x == 0 and y == 0:
            x, y = direction(360 * draws(body, lane, cycle, FOR_CONTACT)[0])
        x, y = _pushed_out(x, y, post_x, post_y, clearance)
        vx, vy = _mirrored(vx, vy, x, y)
    before = _share_before_contact(x, y, vx, vy, clearance)
    x, y = x + before * vx, y + before * vy
    if before < 1:
        vx, vy = _mirrored(vx, vy, x, y)
    body.x[lane], body.y[lane] = post_x + x + (1 - before) * vx, post_y + y + (1 - before) * vy
    body.vx[lane], body.vy[lane] = vx * decay, vy * decay


@jitable
def _pushed_out(
    x: float, y: float, post_x: float, post_y: float, clearance: float
) -> tuple[float, float]:
    """The nearest point clear of a post, counted from its centre."""
    stretch = clearance / length(x, y)
    x, y = x * stretch, y * stretch
    # The server goes 1% further where rounding in the pitch's coordinates leaves the point inside.
    inside = length(post_x + x - post_x, post_y + y - post_y) < clearance
    return (x * 1.01, y * 1.01) if inside else (x, y)


@jitable
def _share_before_contact(x: float, y: float, vx: float, vy: float, radius: float) -> float:
    """How much of a step is taken before it enters a circle about the origin."""
    approach, squared_speed = -(x * vx + y * vy), vx * vx + vy * vy
    discriminant = approach * approach - squared_speed * (x * x + y * y - radius * radius)
    if approach <= 0 or discriminant <= 0:
        return 1.0
    return min((approach - math.sqrt(discriminant)) / squared_speed, 1.0)


@jitable
def _mirrored(vx: float, vy: float, normal_x: float, normal_y: float) -> tuple[float, float]:
    along = 2 * (vx * normal_x + vy * normal_y) / (normal_x * normal_x + normal_y * normal_y)
    return vx - along * normal_x, vy - along * normal_y
