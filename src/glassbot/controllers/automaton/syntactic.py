"""The mutations that change an automaton's structure: μ1 to μ5, μ7 and μ8."""

from typing import NamedTuple

from glassbot.controllers.automaton import genome as codes
from glassbot.controllers.automaton.genome import (
    Genome,
    condition_start,
    node_count,
    owner_of,
    part_of,
    remove_transition,
    set_code,
    shift_nodes,
    subtree_start,
)
from glassbot.controllers.tables import InterfaceTables, draw_value
from glassbot.core import limits
from glassbot.core.arrays import Bools, Ints
from glassbot.core.jit import jitable
from glassbot.core.kind import Outcome
from glassbot.core.random import Key, below


class AutomatonCaps(NamedTuple):
    states: int
    transitions: int
    atoms: int


@jitable
def list_states(genome: Genome, found: Ints) -> int:
    """Write the slots in use to `found`, and return their number."""
    count = 0
    for slot in range(len(genome.actions)):
        found[count] = slot
        count += genome.ages[slot] > 0
    return count


@jitable
def insert_state(
    genome: Genome, tables: InterfaceTables, caps: AutomatonCaps, found: Ints, key: Key
) -> Outcome:
    """μ1"""
    if list_states(genome, found) >= caps.states:
        return Outcome.CAPPED
    slot = 0
    while genome.ages[slot]:
        slot += 1
    genome.ages[slot] = 1
    for actuator in range(len(tables.actions)):
        action = below(key, 2 * actuator, tables.action_counts[actuator])
        genome.actions[slot, actuator] = action
        value = draw_value(tables.actions[actuator, action], key, 2 * actuator + 1)
        genome.values[slot, actuator] = value
    return Outcome.SYNTACTIC


@jitable
def remove_state(genome: Genome, idle: Bools, dead_end: bool, found: Ints, key: Key) -> Outcome:
    """μ2 removes a state that nothing leads to; μ3 (`dead_end`), an Idle state with no exit."""
    states, count = list_states(genome, found), 0
    for slot in found[:states]:
        removable = _is_idle_dead_end(genome, slot, idle) if dead_end else _is_orphan(genome, slot)
        if removable and (slot > 0 or states == 1):
            found[count] = slot
            count += 1
    if count == 0:
        return Outcome.NOTHING_TO_CHANGE
    slot = found[below(key, 0, count)]
    genome.ages[slot] = 0
    for number in range(genome.transition_count[0] - 1, -1, -1):
        transition = genome.transitions[number]
        if transition["source"] == slot or transition["target"] == slot:
            remove_transition(genome, number)
    return Outcome.SYNTACTIC


@jitable
def _is_orphan(genome: Genome, slot: int) -> bool:
    orphan = True
    for transition in genome.transitions[: genome.transition_count[0]]:
        orphan &= transition["target"] != slot
    return orphan


@jitable
def _is_idle_dead_end(genome: Genome, slot: int, idle: Bools) -> bool:
    dead_end = True
    for actuator in range(len(idle)):
        dead_end &= idle[actuator, genome.actions[slot, actuator]]
    if dead_end:
        for transition in genome.transitions[: genome.transition_count[0]]:
            dead_end &= transition["source"] != slot
    return dead_end


@jitable
def insert_transition(genome: Genome, caps: AutomatonCaps, found: Ints, key: Key) -> Outcome:
    """μ4"""
    states, number, place = (
        list_states(genome, found),
        genome.transition_count[0],
        node_count(genome),
    )
    if states == 0:
        return Outcome.NOTHING_TO_CHANGE
    if number >= caps.transitions or _atom_count(genome) >= caps.atoms:
        return Outcome.CAPPED
    transition = genome.transitions[number]
    transition["source"] = found[below(key, 0, states)]
    transition["target"] = found[below(key, 1, states)]
    transition["end"] = place + 1
    set_code(genome, place, codes.FALSE)
    genome.ages[part_of(genome, number)] = 1
    genome.transition_count[0] += 1
    return Outcome.SYNTACTIC


@jitable
def remove_false_transition(genome: Genome, found: Ints, key: Key) -> Outcome:
    """μ5"""
    count = 0
    for number in range(genome.transition_count[0]):
        found[count] = number
        count += genome.nodes[genome.transitions[number]["end"] - 1]["code"] == codes.FALSE
    if count == 0:
        return Outcome.NOTHING_TO_CHANGE
    remove_transition(genome, int(found[below(key, 0, count)]))
    return Outcome.SYNTACTIC


@jitable
def contract_condition(genome: Genome, found: Ints, key: Key) -> Outcome:
    """μ7: resolve a junction that has `true` or `false` as an operand."""
    nodes, count = genome.nodes, 0
    for place in range(node_count(genome)):
        if nodes[place]["code"] >= codes.AND:
            left_root = subtree_start(nodes, place - 1) - 1
            found[count] = place
            count += _is_truth(genome, place - 1) or _is_truth(genome, left_root)
    if count == 0:
        return Outcome.NOTHING_TO_CHANGE
    junction = int(found[below(key, 0, count)])
    start, middle = subtree_start(nodes, junction), subtree_start(nodes, junction - 1)
    truth_is_right = _is_truth(genome, junction - 1)
    truth = nodes[middle if truth_is_right else start]["code"]
    truth_decides = (truth == codes.TRUE) == (nodes[junction]["code"] == codes.OR)
    first, end = (middle, junction) if truth_is_right == truth_decides else (start, middle)
    transition = owner_of(genome, junction)
    shift_nodes(genome, transition, junction + 1, end - junction - 1)
    shift_nodes(genome, transition, first, start - first)
    return Outcome.SYNTACTIC


@jitable
def expand_condition(genome: Genome, caps: AutomatonCaps, key: Key) -> Outcome:
    """μ8: turn any part c of a condition into `c and true` or `c or false`."""
    if node_count(genome) == 0:
        return Outcome.NOTHING_TO_CHANGE
    root = below(key, 0, node_count(genome))
    transition = owner_of(genome, root)
    length = genome.transitions[transition]["end"] - condition_start(genome, transition)
    # The second bound keeps every condition shallow enough to be read back.
    if _atom_count(genome) >= caps.atoms or length >= 2 * limits.NESTING:
        return Outcome.CAPPED
    shift_nodes(genome, transition, root + 1, 2)
    with_and = below(key, 1, 2) == 0
    set_code(genome, root + 1, codes.TRUE if with_and else codes.FALSE)
    set_code(genome, root + 2, codes.AND if with_and else codes.OR)
    return Outcome.SYNTACTIC


@jitable
def _is_truth(genome: Genome, place: int) -> bool:
    return bool(codes.FALSE <= genome.nodes[place]["code"] <= codes.TRUE)


@jitable
def _atom_count(genome: Genome) -> int:
    return int(node_count(genome) + genome.transition_count[0]) // 2
