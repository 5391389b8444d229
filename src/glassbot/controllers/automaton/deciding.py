"""Running a program: each agent follows jumps from test to test until it enters a state."""

import numpy as np

from glassbot.controllers.automaton.comparing import Single, holds
from glassbot.controllers.automaton.program import AutomatonProgram
from glassbot.core.arrays import Bools, Indices, Ints, Record, Singles, unsigned
from glassbot.core.jit import jitable

# Rows of the memory. Only the first lasts from one decision to the next.
STATES, _JUMPS, _QUEUE = range(3)

# In units of one test for one agent within a vector loop.
_COST_OF_STARTING_A_LOOP = 100
_COST_OF_WALKING = 80


def new_memory(agents: int) -> Ints:
    return np.zeros((3, agents), np.int32)


@jitable
def decide(
    program: AutomatonProgram,
    members: Indices,
    memory: Ints,
    due: Bools,
    readings: Singles,
    actions: Ints,
    values: Singles,
) -> None:
    states, jumps, queue = memory[STATES], memory[_JUMPS], memory[_QUEUE]
    start = waiting = 0
    while start < len(members):
        member = members[start]
        end = _enter_run(program.entries[member], members, start, states, due, jumps)
        first, last = program.first_tests[member], program.first_tests[member + 1] - 1
        sweeping = (last - first + 1) * (end - start + _COST_OF_STARTING_A_LOOP)
        if sweeping <= (end - start) * _COST_OF_WALKING:
            for number in range(last, first - 1, -1):
                _sweep(program.tests[number], number, readings, start, end, jumps)
        else:
            for agent in range(start, end):
                queue[unsigned(waiting)] = agent
                waiting += jumps[unsigned(agent)] >= 0
        start = end
    _walk(program, readings, queue, waiting, jumps)
    for agent in range(len(states)):
        states[agent] = ~jumps[agent]
    for actuator in range(len(actions)):
        for agent in range(len(states)):
            member, state = members[agent], np.uint32(states[agent])
            actions[actuator, agent] = program.actions[member, state, actuator]
            values[actuator, agent] = program.values[member, state, actuator]


@jitable
def _enter_run(
    entries: Ints, members: Indices, start: int, states: Ints, due: Bools, jumps: Ints
) -> int:
    """Give their first jumps to a run of agents that share a member. Returns the run's end."""
    member = members[start]
    for end in range(start, len(members)):
        agent = unsigned(end)
        if members[agent] != member:
            return end
        jumps[agent] = entries[np.uint32(states[agent])] if due[agent] else ~states[agent]
    return len(members)


@jitable
def _sweep(test: Record, number: int, readings: Singles, start: int, end: int, jumps: Ints) -> None:
    """Make one test for a run of agents in a vector loop, and move on those that stand at it."""
    left, right = readings[test["left"], start:end], readings[test["right"], start:end]
    with_constant, constant, run = test["right"] < 0, test["constant"], jumps[start:end]
    rule = _rule(test)
    for agent in range(len(run)):
        other, jump = right[agent], run[agent]
        onward = _outcome(rule, left[agent] - (constant if with_constant else other))
        run[agent] = onward if jump == np.int32(number) else jump


@jitable
def _walk(
    program: AutomatonProgram, readings: Singles, queue: Ints, waiting: int, jumps: Ints
) -> None:
    """One test for each waiting agent in turn, so that the processor can overlap them."""
    while waiting:
        still_waiting = 0
        for place in range(waiting):
            agent = np.uint32(queue[place])
            test = program.tests[np.uint32(jumps[agent])]
            right = test["constant"] if test["right"] < 0 else readings[test["right"], agent]
            jump = jumps[agent] = _outcome(
                _rule(test), readings[unsigned(test["left"]), agent] - right
            )
            queue[unsigned(still_waiting)] = agent
            still_waiting += int(jump >= 0)
        waiting = still_waiting


Rule = tuple[Single, Single, bool, np.int32, np.int32]


@jitable
def _rule(test: Record) -> Rule:
    return test["low"], test["high"], test["either"], test["if_true"], test["if_false"]


@jitable
def _outcome(rule: Rule, difference: Single) -> np.int32:
    low, high, either, if_true, if_false = rule
    return if_true if holds(difference, low, high, either) else if_false
