"""Proofs follow the compiled code to the last bit."""

import numpy as np
import pytest

import glassbot
from glassbot.controllers.automaton.tree import OPERATORS

ACTIONS = "actuator legs\naction Yes\naction No"


def real(value):
    return str(np.float32(value))


def around(value):
    value = np.float32(value)
    return np.nextafter(value, np.float32(-np.inf)), value, np.nextafter(value, np.float32(np.inf))


def automaton(condition, values):
    inputs = f"input x: {values}\ninput y: {values}"
    return glassbot.parse(f"state a: No if {condition} -> b state b: Yes\n{inputs}\n{ACTIONS}")


def assert_agrees(controller, **readings):
    controller.reset()
    decision = controller.decide(readings)
    pinned = " and ".join(f"{name} = {real(value)}" for name, value in readings.items())
    verdict = glassbot.verify(controller, f"Yes when {pinned}").status
    assert verdict == ("fails" if decision == ("Yes", None) else "holds"), (controller, readings)


# The first step's last bit is odd and the second's even, which decides how a tie is rounded.
@pytest.mark.parametrize("step", [0.1, 1, 7.2])
@pytest.mark.parametrize("operator", OPERATORS)
def test_real_comparisons_at_their_edges(operator, step):
    values = f"real -100 to 100 step {step}"
    half = np.spacing(np.float32(step)) / 2
    for other in (0.3, -step, 64.1, *around(-half), half):
        with_constant = automaton(f"x {operator} {real(other)}", values)
        with_input = automaton(f"x {operator} y", values)
        for edge in (other - step, other + step, step) if "~" in operator else (other,):
            for reading in around(edge):
                assert_agrees(with_constant, x=reading)
                assert_agrees(with_input, x=reading, y=np.float32(other))


def test_a_difference_of_large_integers_is_rounded():
    controller = automaton("x ~ y", f"integer {-(2**24)} to {2**24} step {2**24}")
    for other in (0, -1, -2):
        assert_agrees(controller, x=2**24, y=other)


@pytest.mark.parametrize(
    ("values", "upper", "status"),
    [
        ("integer 0 to 9", 2, "holds"),
        ("real 0 to 9", 2, "fails"),
        ("real 0 to 9", 1.0000002, "holds"),
        ("real 0 to 9", 1.0000004, "fails"),
    ],
)
def test_no_reading_lies_between_neighbouring_numbers(values, upper, status):
    controller = automaton(f"x > 1 and y > x and y < {upper}", values)
    assert glassbot.verify(controller, "Yes").status == status


@pytest.mark.parametrize("negation", ["", "not"])
@pytest.mark.parametrize("corners", [(0.1, 0.7, 1.2, 3.3), (0, 0, 1.1, 1.1), (2, 2, 2, 2)])
def test_clauses_fire_up_to_their_corners(corners, negation):
    sets = f"input x: real -5 to 5\nset S: {' '.join(map(str, corners))}"
    controller = glassbot.parse(f"if x is {negation} S then Yes\n{sets}\n{ACTIONS}")
    for corner in corners:
        for reading in around(corner):
            assert_agrees(controller, x=reading)


@pytest.mark.parametrize(
    ("premise", "action_set", "status"),
    [
        ("x is Narrow and x is Wide", "0 1 1 9", "holds"),
        ("x is Narrow and x is Blunt", "0 1 1 9", "fails"),
        ("x is Narrow and x is Blunt", "0 1 1 2", "holds"),
    ],
)
def test_heights_count_where_they_move_the_centroid(premise, action_set, status):
    text = (
        "if {} then Go Some\ninput x: real 0 to 9\n"
        "set Narrow: 2 4 4 6\nset Wide: 0 3 5 8\nset Blunt: 1 5 5 9\n"
        f"actuator legs\naction Go: real 0 to 9\nset Some: {action_set}"
    )
    own, other = (glassbot.parse(text.format(item)) for item in (premise, "x is Narrow"))
    assert glassbot.verify(own, same_as=other).status == status
    assert glassbot.simplify(own).size["clauses"] == (1 if status == "holds" else 2)
