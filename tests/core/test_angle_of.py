import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassbot.core.angles import angle_of, wrap

coordinates = st.floats(-1000, 1000)


@settings(derandomize=True, max_examples=500)
@given(coordinates, coordinates)
def test_angle_of_matches_the_c_library(x, y):
    expected = math.degrees(math.atan2(y, x)) if x or y else 0
    assert wrap(angle_of(x, y) - expected) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("x", "y", "degrees"), [(2, 0, 0), (2, 2, 45), (0, 2, 90), (-2, 0, 180), (-2, -2, -135)]
)
def test_axes_and_diagonals_are_exact(x, y, degrees):
    assert angle_of(x, y) == degrees
