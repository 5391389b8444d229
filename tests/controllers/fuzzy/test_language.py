"""Reading and writing `.rules` files."""

from pathlib import Path

import pytest
from hypothesis import given, settings

import glassbot
from glassbot.controllers.fuzzy.kind import FuzzyKind
from glassbot.core import limits
from glassbot.core.errors import InputError
from tests.controllers.fuzzy import twin

EXAMPLES = Path(__file__).parents[3] / "examples"
BALL = 'input Ball.distance: real 0 to 125 unit "m" optional'


@settings(max_examples=50)
@given(twin.controllers)
def test_print_then_parse_and_encode_then_decode_change_nothing(controller):
    again = glassbot.parse(str(controller))
    assert (again, str(again)) == (controller, str(controller))
    kind = FuzzyKind(controller.interface)
    assert kind.decode(kind.encode([controller.tree]), 0) == controller.tree


def test_the_chapters_ruleset_is_read_as_printed():
    controller = glassbot.load(EXAMPLES / "chapter.rules", "soccer")
    assert controller.size == {"rules": 5, "clauses": 10 + 4 + 2 + 9 + 4}
    assert [
        (item.action, item.set) for rule in controller.tree.rules for item in rule.consequents
    ] == [
        ("Kick", "VeryLow"),
        ("GoToBall", "SlightlyHigh"),
        ("DribbleTowardMyGoal", "Low"),
        ("DribbleTowardMyGoal", "MediumPower"),
        ("Dribble", "High"),
    ]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("IF ball IS at THEN kick HIGH", "if Ball.distance is At then Kick High"),
        ("if(not Ball is Left)then Run Slow", "if Ball.direction is not Left then Run Low"),
        ("if Ball\n# far\nis Far then Run\nVeryFast", "if Ball.distance is Far then Run VeryHigh"),
        ("if Ball is At then DoNothing Soft", "if Ball.distance is At then DoNothing"),
        (
            "if (Ball is At * (MyGoal is Far)) or MyGoal is Left then Turn Left",
            "if Ball.distance is At and MyGoal.distance is Far or MyGoal.direction is Left"
            " then Turn Left",
        ),
    ],
)
def test_other_spellings(text, written):
    assert glassbot.parse(text, "soccer").body == written


def test_a_written_file_declares_what_it_uses_and_needs_no_world():
    text = str(glassbot.load(EXAMPLES / "chase.rules"))
    assert "set At: 0 0 0.7 1.2" in text
    assert "Ball.direction" not in text
    alone = glassbot.parse(text.replace("world soccer", "world gone"))
    assert alone.decide({"Ball.distance": 1}) == ("KickTowardMyGoal", 97)
    assert alone.decide({"Ball.distance": 2}) == ("GoToBall", 50)


def test_a_files_own_sets_hold_in_a_world():
    chase = glassbot.load(EXAMPLES / "chase.rules")
    too_early = glassbot.parse(str(chase).replace("0 0 0.7 1.2", "0 0 100 120"))
    assert glassbot.evaluate(chase, episodes=8).measures["goals"].mean > 5
    assert glassbot.evaluate(too_early, episodes=8).measures["goals"].mean == 0


@pytest.mark.parametrize("world", [None, "soccer"])
@pytest.mark.parametrize("inputs", ["", f"{BALL} set At: 0 0 1 2"])
def test_a_declaration_without_sets_keeps_the_worlds(inputs, world):
    text = f"if Ball is At then Kick High {inputs} actuator skill action Kick: real 0 to 100"
    assert glassbot.parse(f"world soccer {text}", world).decide({"Ball.distance": 0}).value == 80


def test_without_a_world_there_are_five_even_sets():
    text = "if x is Low then Go High input x: real 0 to 8 actuator motor action Go: real 0 to 100"
    controller = glassbot.parse(text)
    assert "set Low: 0.5 1.5 2.5 3.5" in str(controller)
    assert controller.decide({"x": 2}) == ("Go", 75)


@pytest.mark.parametrize(
    ("third_line", "words"),
    [
        ("if Bal is At then Kick High", "Did you mean 'Ball'?"),
        ("if Ball.distanse is At then Kick High", "Did you mean 'Ball.distance'?"),
        ("if Ball is Neer then Kick High", "Did you mean 'Near'?"),
        ("if Ball.direction is Near then Kick High", "unknown set of Ball.direction 'Near'"),
        ("if Ball is At then Kik High", "Did you mean 'Kick'?"),
        ("if Ball is At then Kick Hihg", "Did you mean 'High'?"),
        ("if Ball is At then Turn Hard", "unknown set of Turn 'Hard'"),
        ("if Ball is At then DoNothing Kick", "DoNothing takes no value"),
        ("if Ball is At then Kick", "Kick needs one of the sets VeryLow"),
        ("if Ball is At then Kick 50", "found '50'"),
        ("if Ball is At than Kick High", "Did you mean 'then'?"),
        ("if Ball At then Kick High", "expected 'is'"),
        ("if (Ball is At then Kick High", "')'"),
        ("if Ball is At", "the end of the file"),
        ('input Bal.distance: real 0 to 9 unit "m"', "Did you mean 'Ball.distance'?"),
        ("input Ball.distance: real 0 to 9", "is in 'm'"),
        ("actuator skill action Kik: real 0 to 100", "Did you mean 'Kick'?"),
        ("actuator skill action Kick: real 0 to 200", "takes values from 0 to 100"),
        (f"{BALL} set At: 0 2 1 3", "must rise"),
        (f"{BALL} set At: 0 1 2 3 set at: 0 1 2 3", "declared twice"),
        ("actuator skill action Kick: real 0 to 100 set High: 5 5 5 5", "must rise"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_nearest_name(tmp_path, third_line, words):
    path = tmp_path / "mine.rules"
    path.write_text(f"world soccer\nif Ball is Far then Run Low\n{third_line}\n")
    with pytest.raises(InputError) as error:
        glassbot.load(path)
    assert str(error.value).startswith(f"{path}, line 3: ")
    assert words in str(error.value)


def test_a_set_that_two_inputs_have_is_refused():
    text = "if arm is Low then Go input arm.a: real 0 to 1 input arm.b: real 0 to 1"
    with pytest.raises(InputError, match=r"could mean arm\.a or arm\.b"):
        glassbot.parse(f"{text} actuator motor action Go")


def test_too_many_rules_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "RULES", 2)
    with pytest.raises(InputError, match="there are 3 rules, and the limit is 2"):
        glassbot.parse("if Ball is At then Kick Low\n" * 3, "soccer")
