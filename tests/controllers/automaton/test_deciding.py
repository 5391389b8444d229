import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import glassbot
from glassbot.controllers.automaton.kind import AutomatonKind
from tests.controllers.automaton.twin import (
    SMALL,
    arena_kind,
    arena_tree,
    automata,
    holds,
    named,
    next_state,
    run,
    small_readings,
)

KIND = AutomatonKind(SMALL)
# Long runs of agents that share a controller are swept in vector loops. Lone agents walk.
MEMBERS = {"sweep": [0] * 150 + [1] * 150, "walk": [0, 1] * 10, "both": [1, 0, 1] + [0] * 150 + [1]}


@pytest.mark.parametrize("members", MEMBERS.values(), ids=MEMBERS)
@settings(max_examples=60)
@given(trees=st.tuples(automata(), automata()), seed=st.integers(0, 999))
def test_decisions_match_the_twin(members, trees, seed):
    random = np.random.default_rng(seed)
    readings = [small_readings(random, len(members)) for _ in range(6)]
    due = random.random((6, len(members))) < 0.8
    values, _ = run(KIND, KIND.encode(trees), members, readings, due)
    for agent, member in enumerate(members):
        state = trees[member].states[0]
        for step in np.flatnonzero(due[:, agent]):
            state = next_state(trees[member], state, named(readings[step][:, agent], SMALL), SMALL)
            assert values[step, agent] == state.commands[0].value


@given(automata(), st.integers(0, 999))
def test_pruning_changes_no_decision(tree, seed):
    random = np.random.default_rng(seed)
    readings = [small_readings(random, 30) for _ in range(10)]
    whole, pruned = (
        run(KIND, KIND.encode([form]), [0] * 30, readings) for form in (tree, KIND.prune(tree))
    )
    np.testing.assert_equal(pruned, whole)


@given(automata(), st.sampled_from([0.05, 0.2, 0.5, 1]), st.integers(0, 999))
def test_reachability_is_the_papers(tree, threshold, seed):
    samples = small_readings(np.random.default_rng(seed), 20)

    def satisfiable(condition):
        verdicts = [holds(condition, named(column, SMALL), SMALL) for column in samples.T]
        return sum(verdicts) / 20 >= threshold

    reached = {"s1"}
    for state in tree.states * len(tree.states):
        if state.name in reached:
            reached |= {item.target for item in state.transitions if satisfiable(item.condition)}
    genomes = KIND.encode([tree])
    marks = KIND.reachable(genomes, samples, np.full(genomes.ages.shape, float(threshold)))
    assert marks[genomes.ages > 0].tolist() == [
        *(state.name in reached for state in tree.states),
        *(state.name in reached for state in tree.states for _ in state.transitions),
    ]


def test_the_first_true_transition_wins_and_none_leads_back_to_the_start():
    controller = glassbot.parse("""world avoid
        state a: Move 1   if h1 > 100 -> b   if h1 > 50 -> c
        state b: Move 2   if h1 > 100 -> c
        state c: Stop
    """)
    decisions = [controller.decide({"h1": h1}) for h1 in (200, 200, 200, 60, 0, 200, 60, None, 200)]
    assert [value for _, value in decisions] == [2, None, 1, None, 1, 2, 1, 1, 2]
    controller.reset()
    assert controller.decide({"H1": 999}) == ("Move", 2)


def test_the_empty_automaton_decides_nothing():
    assert glassbot.parse("world avoid").decide({}) is None


def test_dead_conditions_cost_no_test_and_no_sensor():
    kind = arena_kind()
    body = "state a: Stop if false and h2 > 3 -> b if h3 > 3 or true -> b state b: Idle"
    program = kind.express(kind.encode([kind.prune(arena_tree(body))]))
    assert len(program.tests) == 0
    assert not program.wanted.any()
