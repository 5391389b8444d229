"""What the contract of editing does not cover."""

from tests.contract.cases import fitted_kind, small_world
from tests.contract.test_editing import lineage


def test_a_state_can_leave_one_of_several_actuators_out():
    """A safety rule may forbid all that an actuator can do."""
    trees = lineage(fitted_kind("automaton", small_world("hover")), 400)
    assert {len(state.commands) for tree in trees for state in tree.states} == {1, 2}
