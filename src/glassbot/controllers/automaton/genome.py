"""A population of automata as arrays, and the edits that keep them consistent.

A state keeps its slot for life, so a robot's memory survives a mutation; slot 0 is the initial
state. Transitions lie in the order of their insertion, which is their priority. Their conditions
lie end to end in `nodes`, each in postfix order.
"""

from typing import NamedTuple

import numpy as np

from glassbot.core.arrays import Ints, Records, Singles
from glassbot.core.jit import jitable

# The codes of nodes. The comparisons are in the order of tree.OPERATORS.
EQUAL, SIMILAR, AT_MOST, AT_LEAST, LESS, GREATER, DISSIMILAR, UNEQUAL = range(8)
KNOWN, UNKNOWN, FALSE, TRUE, AND, OR = range(8, 14)

CONSTANT = -1
"""In a node's `right`: the comparison is with its `constant`."""

TRANSITION = np.dtype([("source", "i4"), ("target", "i4"), ("end", "i4")])
NODE = np.dtype([("code", "i2"), ("left", "i2"), ("right", "i4"), ("constant", "f4")])


class AutomatonGenomes(NamedTuple):
    """The first axis is the member. `member_of` gives the same tuple without it."""

    transition_count: Ints
    """[member, 1]"""
    actions: Ints
    """[member, state, actuator]"""
    values: Singles
    transitions: Records
    """[member, transition]. `end` is the place after the last node of its condition."""
    nodes: Records
    ages: Ints
    """[member, part]: first the slots of the states, then the transitions."""


Genome = AutomatonGenomes


def allocate(members: int, actuators: int, states: int, transitions: int, atoms: int) -> Genome:
    """Empty automata with room for that many parts."""
    return AutomatonGenomes(
        np.zeros((members, 1), np.int32),
        np.zeros((members, states, actuators), np.int32),
        np.zeros((members, states, actuators), np.float32),
        np.zeros((members, transitions), TRANSITION),
        np.zeros((members, 2 * atoms), NODE),
        np.zeros((members, states + transitions), np.int32),
    )


@jitable
def member_of(genomes: AutomatonGenomes, member: int) -> Genome:
    return AutomatonGenomes(
        genomes.transition_count[member],
        genomes.actions[member],
        genomes.values[member],
        genomes.transitions[member],
        genomes.nodes[member],
        genomes.ages[member],
    )


@jitable
def part_of(genome: Genome, transition: int) -> int:
    return len(genome.actions) + transition


@jitable
def condition_start(genome: Genome, transition: int) -> int:
    return int(genome.transitions[transition - 1]["end"]) if transition > 0 else 0


@jitable
def node_count(genome: Genome) -> int:
    return condition_start(genome, genome.transition_count[0])


@jitable
def owner_of(genome: Genome, node: int) -> int:
    """The transition to whose condition a node belongs."""
    transition = 0
    while genome.transitions[transition]["end"] <= node:
        transition += 1
    return transition


@jitable
def subtree_start(nodes: Records, root: int) -> int:
    missing, start = 1, root + 1
    while missing:
        start -= 1
        missing += 1 if nodes[start]["code"] >= AND else -1
    return start


@jitable
def set_code(genome: Genome, place: int, code: int) -> None:
    """Make a node that has no input."""
    node = genome.nodes[place]
    node["code"], node["left"], node["right"], node["constant"] = code, 0, CONSTANT, 0


@jitable
def shift_nodes(genome: Genome, transition: int, start: int, shift: int) -> None:
    """Move all nodes from `start` on, and so lengthen or shorten that transition's condition."""
    count = node_count(genome) - start
    for step in range(count):
        place = start + (count - 1 - step if shift > 0 else step)
        genome.nodes[place + shift] = genome.nodes[place]
    for later in range(transition, genome.transition_count[0]):
        genome.transitions[later]["end"] += shift


@jitable
def remove_transition(genome: Genome, transition: int) -> None:
    end = int(genome.transitions[transition]["end"])
    shift_nodes(genome, transition, end, condition_start(genome, transition) - end)
    genome.transition_count[0] -= 1
    for later in range(transition, genome.transition_count[0]):
        genome.transitions[later] = genome.transitions[later + 1]
        genome.ages[part_of(genome, later)] = genome.ages[part_of(genome, later + 1)]
    genome.ages[part_of(genome, genome.transition_count[0])] = 0
