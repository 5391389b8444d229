"""Decisions against a twin that integrates numerically, and against figures worked by hand."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import glassbot
from glassbot.controllers.controller import Controller
from glassbot.controllers.fuzzy.kind import FuzzyKind
from glassbot.controllers.fuzzy.tree import Clause, Consequent, Rule, Ruleset
from glassbot.core import limits
from tests.controllers.fuzzy import twin

# On corners, just beside them, between them, beyond the range, and unknown.
READINGS = [None, *(half / 2 + off for half in range(-22, 23) for off in (0, 2**-18, 0.1875))]
RAMPS = """
input a: real 0 to 1  set Up: 0 1 1 1
input b: real 0 to 1  set Up: 0 1 1 1
input c: real 0 to 1  set Up: 0 1 1 1
actuator motor
  action Go: real -10 to 10
    set Box: -4 -4 -2 -2  set Wide: 2 2 6 6  set Wedge: 0 0 0 6  set Beyond: 9 11 11 13
"""


def assert_like_twin(controller, interface, readings):
    tree, outputs = controller.tree, controller.outputs(readings)
    expected = {
        name: twin.output(interface.action(name), tree, interface, readings) for name in outputs
    }
    # A tiny activation makes a side steeper than the twin's cells can follow.
    assert outputs == pytest.approx(expected, abs=2e-3, nan_ok=True)
    commands = controller.decide(readings)
    assert [item and item.action for item in commands] == twin.winners(tree, interface, readings)
    for action, value in filter(None, commands):
        assert (value or 0) == outputs[action]


@settings(max_examples=60)
@given(twin.rulesets, twin.interfaces(), st.integers(0, 1000))
def test_any_ruleset_decides_as_the_twin(tree, interface, seed):
    controller = Controller(FuzzyKind, tree, interface, None)
    for row in np.random.default_rng(seed).choice(np.array(READINGS + [None] * 15), (8, 3)):
        assert_like_twin(controller, interface, dict(zip(twin.INPUTS, row, strict=True)))


@settings(max_examples=100)
@given(twin.fuzzy_sets(1), st.lists(st.integers(0, 16), min_size=4, max_size=4))
def test_the_centroid_of_sets_that_overlap_in_any_way(sets, sixteenths):
    text = "".join(f"if {name} is Up then Go {name}\n" for name in twin.SETS)
    text += "".join(f"input {name}: real 0 to 1 set Up: 0 1 1 1\n" for name in twin.SETS)
    text += "actuator motor action Go: real -12 to 12\n"
    text += "".join("set {}: {} {} {} {}\n".format(*item) for item in sets)
    controller = glassbot.parse(text)
    readings = dict(zip(twin.SETS, np.divide(sixteenths, 16), strict=True))
    interface = controller.interface
    expected = twin.output(interface.action("Go"), controller.tree, interface, readings)
    assert controller.outputs(readings)["Go"] == pytest.approx(expected, abs=2e-5, nan_ok=True)


@pytest.mark.parametrize(
    ("rules", "a", "b", "expected"),
    [
        ("if a is Up then Go Wedge", 1, 0, 2),
        ("if a is Up then Go Wedge", 0.5, 0, 7 / 3),
        ("if a is Up then Go Wedge", 1e-40, 0, 3),
        ("if a is Up then Go Box if b is Up then Go Wide", 1, 0.25, -2 / 3),
        ("if a is Up then Go Box if b is Up then Go Wide", 2**-130, 2**-132, -2 / 3),
        ("if a is Up then Go Box if b is Up then Go Wide", 1e-40, 1, 4),
        ("if a is Up then Go Wedge if b is Up then Go Wedge", 0.25, 0.5, 7 / 3),
        ("if a is Up then Go Beyond", 1, 0, 10),
    ],
)
def test_centroids_worked_by_hand(rules, a, b, expected):
    command = glassbot.parse(rules + RAMPS).decide({"a": a, "b": b})
    assert command == ("Go", pytest.approx(expected, rel=1e-6))


@pytest.mark.parametrize(
    ("premise", "expected"),
    [
        ("a is Up or b is Up and c is Up", lambda a, b, c: max(a, min(b, c))),
        ("a is Up * b is Up or c is Up", lambda a, b, c: max(min(a, b), c)),
        ("(a is Up or b is Up) and c is Up", lambda a, b, c: min(max(a, b), c)),
        ("not a is Up and (b is not Up or c is Up)", lambda a, b, c: min(1 - a, max(1 - b, c))),
        ("not a is not Up", lambda a, b, c: a),
    ],
)
def test_connectors(premise, expected):
    scales = f"if {premise} then Go Wide if a is Up or a is not Up then Go Box"
    controller = glassbot.parse(scales + RAMPS)
    for a, b, c in product((0, 0.25, 0.625, 1), repeat=3):
        wide, box = 4 * expected(a, b, c), 2 * max(a, 1 - a)
        value = controller.decide({"a": a, "b": b, "c": c}).value
        assert value == pytest.approx((4 * wide - 3 * box) / (wide + box), abs=1e-6)


def test_parentheses_nest_to_the_limit():
    premise = "a is Up and (b is Up or " * limits.NESTING + "c is Up" + ")" * limits.NESTING
    controller = glassbot.parse(f"if {premise} then Go Wedge {RAMPS}")
    assert controller.decide({"a": 1, "b": 0, "c": 0.5}) == ("Go", pytest.approx(7 / 3))
    assert controller.decide({"a": 1, "b": 0, "c": 0}) is None
    assert glassbot.parse(str(controller)) == controller


@pytest.mark.parametrize("clause", ["Ball is Near", "Ball is not Near", "not Ball is Near"])
@pytest.mark.parametrize("unknown", [None, np.nan])
def test_a_clause_about_an_unknown_input_is_false(clause, unknown):
    controller = glassbot.parse(f"if {clause} then Run High", "soccer")
    assert controller.decide({"Ball.distance": unknown}) is None


def test_the_faintest_activation_of_a_higher_priority_wins():
    text = "if Ball is not Far then Run High if Ball is At then Kick Low"
    controller, readings = glassbot.parse(text, "soccer"), {"Ball.distance": 1.199999}
    assert controller.decide(readings) == ("Kick", 20)
    assert controller.outputs(readings) == {"Kick": 20, "Run": 80}
    assert controller.decide({"Ball.distance": 1.2}) == ("Run", 80)
    assert np.isnan(controller.outputs({"Ball.distance": 1.2})["Kick"])


def test_one_rule_alone_gives_its_sets_peak_at_any_activation():
    interface = glassbot.parse("if h1 is Low then Move Low", "avoid").interface
    tree = Ruleset((Rule(Clause("h1", "Low"), (Consequent("Move", "Low"),)),))
    controller = Controller(FuzzyKind, tree, interface, None)
    assert {controller.decide({"h1": h1}) for h1 in range(16, 112)} == {("Move", 64.5)}


def test_declared_priorities_hold_in_a_world_and_in_a_written_file():
    chase = "world soccer if Ball is not At then GoToBall Low if Ball is At then Kick High\n"
    idle = "if Ball is At or Ball is not At then DoNothing\n"
    idle_first = "actuator skill action DoNothing: still action GoToBall: real 0 to 100\n"
    kick_first = "actuator skill action Kick: real 0 to 100 action DoNothing: still\n"

    def kicks(text):
        written = glassbot.parse(str(glassbot.parse(text)))
        assert written == glassbot.parse(text)
        return glassbot.evaluate(written, episodes=8).measures["kicks"].mean

    assert kicks(chase + idle) == kicks(chase + idle + kick_first) == kicks(chase) > 0
    assert kicks(chase + idle + idle_first) == 0
    # Each action keeps its meaning in another place.
    reversed_order = "actuator skill action GoToBall: real 0 to 100 action Kick: real 0 to 100"
    assert kicks(chase + reversed_order) not in (0, kicks(chase))
