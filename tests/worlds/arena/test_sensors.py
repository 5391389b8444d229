"""The sensors against a twin that casts a dense fan of rays through each cone."""

import numpy as np
import pytest

from tests.worlds.arena.swarm import FIELDS, Swarm

# Bearing, opening and range.
CONES = [(0, 20, 200), *((bearing, 60, 100) for bearing in (30, 90, 150, 210, 270, 330))]


def cross(first, second):
    return (np.conj(first) * second).imag


def cast(swarm, robot, bearing, opening, reach):
    """The unrounded reading."""
    origin, points = swarm.points[robot], swarm.points
    axis = np.exp(1j * np.radians(swarm.headings[robot] + bearing))
    centres = points[swarm.others(robot)] - origin
    centres = centres[np.abs(centres) < reach + 2 * swarm.radius + 1]
    # A fan can miss a wall that is seen end on, so rays also pass close by each wall's ends.
    ends = np.angle((np.ravel(swarm.walls) - origin) / axis, deg=True)
    angles = np.r_[np.linspace(-opening / 2, opening / 2, 241), ends - 1e-7, ends + 1e-7]
    rays = axis * np.exp(1j * np.radians(angles[np.abs(angles) <= opening / 2]))[:, None]
    starts, stops = np.transpose(swarm.walls) - origin
    with np.errstate(invalid="ignore", divide="ignore"):
        to_discs = (centres / rays).real - np.sqrt(swarm.radius**2 - cross(rays, centres) ** 2)
        to_walls = cross(starts, stops) / cross(rays, stops - starts)
    to_walls[cross(rays, starts) * cross(rays, stops) > 0] = np.nan
    hits = np.hstack([to_discs, to_walls])
    nearest = hits[hits > 0].min(initial=np.inf)
    return max(0, 255 * (1 - (nearest - swarm.radius) / reach))


def assert_readings_match(swarm, robots):
    readings = swarm.readings()
    for robot in robots:
        for sensor, (bearing, opening, reach) in enumerate(CONES):
            reading = readings[sensor, robot]
            if abs(reading - cast(swarm, robot, bearing, opening, reach)) > 0.56:
                # Something grazes the cone's edge, where single precision may go either way.
                least, most = (
                    cast(swarm, robot, bearing, opening + more, reach) for more in (-0.01, 0.01)
                )
                assert least - 0.56 <= reading <= most + 0.56, (robot, sensor)


@pytest.mark.parametrize("field", FIELDS)
def test_readings_match_rays_as_a_swarm_moves(field):
    swarm = Swarm(*FIELDS[field], episodes=2)
    # The gaps between looks cover every age of the neighbour lists.
    for gap in [0, *[13] * 12, 299]:
        for _ in range(gap):
            swarm.step(*swarm.random_commands())
        assert_readings_match(swarm, swarm.random.permutation(swarm.count)[:14])


@pytest.mark.parametrize("gap", range(280, 330, 3))
def test_what_approaches_at_top_speed_is_seen_at_once(gap):
    swarm = Swarm.posed((400, 300, 0), (426 + gap, 300, 180), (1427 - gap + 50, 700, 0))
    for cycle in range(1, 26):
        swarm.step("Move", 4)
        gaps = np.array([gap - 8 * cycle, gap - 8 * cycle, gap - 50 - 4 * cycle])
        expected = np.maximum(0, 255 * (1 - gaps / 200))
        np.testing.assert_allclose(swarm.readings()[0], expected, atol=0.51)


def test_sensors_are_numbered_to_the_left():
    for sensor, bearing in enumerate((30, 90, 150, 210, 270, 330), start=1):
        other = 700 + 500j + 86 * np.exp(1j * np.radians(45 + bearing))
        swarm = Swarm.posed((700, 500, 45), (other.real, other.imag, 0))
        assert swarm.readings()[:, 0].tolist() == [102 * (place == sensor) for place in range(7)]


def test_a_sensor_reads_the_same_whichever_others_are_wanted():
    swarm = Swarm(*FIELDS["gate"], episodes=3)
    for sensor, wanted in enumerate(np.eye(7, dtype=bool)):
        np.testing.assert_equal(swarm.readings(wanted)[sensor], swarm.readings()[sensor])
