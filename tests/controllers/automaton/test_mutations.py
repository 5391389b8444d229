"""Each mutation against the full set of results that the paper allows."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

import glassbot
from glassbot.controllers.automaton.kind import AutomatonKind
from glassbot.controllers.automaton.settings import DISTRIBUTIONS
from glassbot.controllers.controller import Controller
from glassbot.core.kind import Outcome, select
from glassbot.core.random import derive
from tests.contract.cases import mutate_freely, trees_of, varied_population
from tests.controllers.automaton.twin import (
    SMALL,
    arena_kind,
    arena_tree,
    automata,
    run,
    small_readings,
)

KEY = derive(0, "mutations")
SENSORS = [f"h{number}" for number in range(1, 8)]
TABLE_I = {
    "original": [816, 612, 612, 1429, 1429, 204, 816, 1224, 2041, 612, 204],
    "inverse": [918, 939, 939, 857, 857, 980, 918, 878, 796, 939, 980],
    "linear": [909] * 11,
}


def only(number, kind):
    odds = (np.arange(1, 12) >= number).astype(float)
    kind.variation = kind.variation._replace(cumulative_odds=odds)
    return kind


def copies(kind, tree, count):
    return select(kind.encode([tree]), np.zeros(count, int))


def results(number, body, count=600):
    kind = only(number, arena_kind(max_states=8, max_transitions=8, max_comparisons=16))
    genomes = copies(kind, arena_tree(body), count)
    mutate_freely(kind, genomes, KEY)
    return trees_of(kind, genomes)


def assert_equally_likely(number, body, expected):
    kind, count = arena_kind(), 200 * len(expected)
    wanted = Counter(trees_of(kind, kind.encode([arena_tree(text) for text in expected])))
    found = Counter(results(number, body, count))
    assert found.keys() == wanted.keys()
    for tree, weight in wanted.items():
        assert found[tree] == pytest.approx(200 * weight, rel=0.3)


def guarded(condition):
    return f"state a: Stop if {condition} -> a"


def test_1_inserts_an_unconnected_state_with_any_command():
    trees = results(1, guarded("h1 > 5"), 3000)
    assert {(tree.states[0], tree.states[1].transitions) for tree in trees} == {
        (results(5, guarded("h1 > 5"), 1)[0].states[0], ())
    }
    actions, values = zip(*(tree.states[1].commands[0] for tree in trees), strict=True)
    assert set(actions) == {"Move", "TurnLeft", "TurnRight", "Stop", "Idle"}
    assert (min(filter(None, values)), max(filter(None, values))) == (1, 255)
    assert {len(tree.states) for tree in results(1, "")} == {1}


def test_2_removes_a_state_that_nothing_leads_to():
    a, b = "state a: Move 1 if false -> b ", "state b: Move 2 "
    c, d = "state c: Move 3 if h1 > 5 -> b ", "state d: Move 4 "
    assert_equally_likely(2, a + b + c + d, [a + b + c, a + b + d])
    assert_equally_likely(2, a + b, [a + b])
    assert_equally_likely(2, b, [""])


def test_3_removes_an_idle_state_with_no_way_out():
    a, to_b, rest = "state a: Move 1 ", "if h1 > 5 -> b ", "if h2 > 6 -> c state c: Idle "
    rest += "if true -> d state d: Stop "
    assert_equally_likely(3, a + to_b + rest + "state b: Idle", [a + rest])
    assert_equally_likely(3, "state a: Idle state b: Stop", ["state a: Idle state b: Stop"])
    assert_equally_likely(3, "state a: Idle", [""])


def test_4_inserts_a_false_transition_after_the_older_ones():
    body, new = "state a: Move 1 if h1 > 5 -> b {} state b: Stop {}", "if false -> {}"
    places = [place for to in "ab" for place in ((new.format(to), ""), ("", new.format(to)))]
    assert_equally_likely(4, body.format("", ""), [body.format(*place) for place in places])


def test_5_removes_a_false_transition():
    body = "state a: Move 1 {} if h1 > 5 or false -> b state b: Stop {} if true -> a"
    first, second = "if false -> b", "if false -> a"
    expected = [body.format(first, ""), body.format("", second)]
    assert_equally_likely(5, body.format(first, second), expected)


def test_6_moves_a_parameter_by_up_to_5():
    assert_equally_likely(6, "state a: Move 50", [f"state a: Move {p}" for p in range(45, 56)])
    expected = [f"state a: Move {min(p, 255)}" for p in range(249, 260)]
    assert_equally_likely(6, "state a: Move 254", expected)


def test_6_draws_another_command_where_the_parameter_would_leave_its_range():
    commands = ["TurnLeft 2", "TurnRight 2", "Stop", "Idle", *(f"Move {p}" for p in range(1, 8))]
    assert_equally_likely(6, "state a: Move 2", [f"state a: {command}" for command in commands])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("h1 > 5 and true", "h1 > 5"),
        ("h1 > 5 and false", "false"),
        ("h1 > 5 or true", "true"),
        ("h1 > 5 or false", "h1 > 5"),
        ("true and (h1 > 5 or h2 > 6)", "h1 > 5 or h2 > 6"),
        ("h3 < 9 or false and (h1 > 5 or h2 > 6)", "h3 < 9 or false"),
        ("h1 > 5 and h2 > 6", "h1 > 5 and h2 > 6"),
    ],
)
def test_7_resolves_a_truth_value(before, after):
    assert_equally_likely(7, guarded(before), [guarded(after)])


def test_8_adds_a_neutral_truth_value_to_any_part():
    assert_equally_likely(
        8, guarded("h1 > 5"), [guarded("h1 > 5 and true"), guarded("h1 > 5 or false")]
    )
    forms = "(h1 > 5 {}) and h2 > 6", "h1 > 5 and (h2 > 6 {})", "(h1 > 5 and h2 > 6) {}"
    expected = [guarded(form.format(new)) for form in forms for new in ("and true", "or false")]
    assert_equally_likely(8, guarded("h1 > 5 and h2 > 6"), expected)


@pytest.mark.parametrize(
    ("sign", "steps"),
    {
        "=": "false ~",
        "~": "= = <= >=",
        "<=": "~ <",
        ">=": "~ >",
        "<": "<= !~",
        ">": ">= !~",
        "!~": "< > != !=",
        "!=": "!~ true",
    }.items(),
)
def test_9_takes_one_step_along_the_chain(sign, steps):
    expected = [step if step.isalpha() else f"h1 {step} 9" for step in steps.split()]
    assert_equally_likely(9, guarded(f"h1 {sign} 9"), list(map(guarded, expected)))


@pytest.mark.parametrize(("truth", "sign"), [("false", "="), ("true", "!=")])
def test_9_turns_a_truth_value_into_a_random_comparison(truth, sign):
    atoms = [tree.atoms[0] for tree in results(9, guarded(truth), 4000)]
    constants = [atom.operand for atom in atoms if atom.operand not in SENSORS]
    assert {(atom.input, atom.operator) for atom in atoms} == {(name, sign) for name in SENSORS}
    assert {atom.operand for atom in atoms} >= {*SENSORS, 0, 255}
    assert len(constants) == pytest.approx(2000, rel=0.06)


def test_10_moves_one_constant_by_up_to_5():
    form = guarded("h1 > {} and h2 < h3 or h4 = {}")
    expected = [form.format(100 + change, 2) for change in range(-5, 6)]
    expected += [form.format(100, max(0, 2 + change)) for change in range(-5, 6)]
    assert_equally_likely(10, form.format(100, 2), expected)


def test_11_replaces_one_sensor():
    form = guarded("{} > 9 and {} < {}")
    choices = [[(new, "h2", "h3"), ("h1", new, "h3"), ("h1", "h2", new)] for new in SENSORS]
    expected = [form.format(*sensors) for choice in choices for sensors in choice]
    assert_equally_likely(11, form.format("h1", "h2", "h3"), expected)


@pytest.mark.parametrize("name", TABLE_I)
def test_the_odds_are_those_of_table_i(name):
    odds = np.array(TABLE_I[name]) / 10_000
    np.testing.assert_allclose(DISTRIBUTIONS[name], odds, atol=5e-5)
    kind = arena_kind(mutations=name, max_states=4, max_transitions=4, max_comparisons=8)
    genomes = copies(kind, arena_tree(guarded("h1 > 5")), 100_000)
    outcomes, parts = mutate_freely(kind, genomes, KEY)
    sizes = kind.sizes(genomes)
    marks = {
        (1,): sizes["states"] == 2,
        (4,): sizes["transitions"] == 2,
        (6,): parts == 0,
        (9, 10, 11): parts > 0,
        (2, 3, 5, 7): outcomes == Outcome.NOTHING_TO_CHANGE,
    }
    for numbers, marked in marks.items():
        assert marked.mean() == pytest.approx(odds[np.array(numbers) - 1].sum(), abs=0.005)


@pytest.mark.parametrize("number", [4, 5, 7, 8])
@settings(max_examples=40)
@given(tree=automata())
def test_syntactic_mutations_change_no_decision(number, tree):
    kind, random = only(number, AutomatonKind(SMALL)), np.random.default_rng(0)
    genomes, members = copies(kind, tree, 8), np.arange(8).repeat(20)
    readings = [small_readings(random, len(members)) for _ in range(8)]
    before = run(kind, genomes, members, readings)
    for attempt in range(4):
        mutate_freely(kind, genomes, derive(KEY, "attempt", attempt))
        np.testing.assert_equal(run(kind, genomes, members, readings), before)


@pytest.mark.parametrize("number", range(1, 12))
@settings(max_examples=15)
@given(tree=automata())
def test_every_mutation_leaves_an_automaton_that_reads_back(number, tree):
    kind = only(number, AutomatonKind(SMALL))
    genomes = copies(kind, tree, 3)
    for attempt in range(3):
        mutate_freely(kind, genomes, derive(KEY, "attempt", attempt))
    for member, mutant in enumerate(trees_of(kind, genomes)):
        assert glassbot.parse(str(Controller(AutomatonKind, mutant, SMALL, None))).tree == mutant
        assert (genomes.ages[member] > 0).sum() == len(mutant.states) + len(mutant.transitions)


def test_ages_follow_their_parts():
    kind = only(5, arena_kind())
    genomes = kind.encode([arena_tree("state a: Stop if true -> a if false -> a if h1 > 5 -> a")])
    genomes.ages[genomes.ages > 0] = 10, 20, 30, 40
    mutate_freely(kind, genomes, KEY)
    mutate_freely(only(4, kind), genomes, KEY)
    assert kind.extras(genomes, 0) == {"state_ages": [10], "transition_ages": [20, 40, 1]}


def test_caps_bind_growth_but_not_files():
    kind = arena_kind(max_states=2, max_transitions=3, max_comparisons=5)
    trees = trees_of(kind, varied_population(kind, 30, 1000))
    sizes = [(len(tree.states), len(tree.transitions), len(tree.atoms)) for tree in trees]
    assert np.max(sizes, axis=0).tolist() == [2, 3, 5]
    genomes = kind.encode([arena_tree("state a: Stop state b: Stop state c: Stop")])
    assert mutate_freely(only(1, kind), genomes, KEY).outcomes[0] == Outcome.CAPPED
    assert len(kind.decode(genomes, 0).states) == 3
