import math

import numpy as np
import pytest

from glassbot.worlds.soccer import vision


def plain_reported(distance, step):
    return round(math.exp(step * round(math.log(distance + 1e-10) / step)), 1)


@pytest.mark.parametrize(
    ("scale", "step"), [(vision.FOR_BODIES, 0.1), (vision.FOR_LANDMARKS, 0.01)]
)
def test_the_table_gives_the_servers_formula_on_both_sides_of_every_limit(scale, step):
    limits = scale.limits[scale.limits < vision.RANGE]
    distances = [*np.linspace(0, 124.999, 5000), *(limits - 1e-9), *(limits + 1e-9)]
    ours = [vision.reported(distance, scale) for distance in distances]
    assert ours == [plain_reported(distance, step) for distance in distances]


@pytest.mark.parametrize("distance", [vision.RANGE, 1e30, math.nan])
def test_nothing_is_reported_beyond_the_range(distance):
    assert math.isnan(vision.reported(distance, vision.FOR_BODIES))
