"""Crossover: the states before a cut from one parent, and the rest from the other.

A state brings its transitions, except those whose target the child lacks.
"""

import numpy as np

from glassbot.controllers.automaton.genome import (
    AutomatonGenomes,
    Genome,
    condition_start,
    member_of,
    node_count,
    part_of,
)
from glassbot.controllers.automaton.syntactic import AutomatonCaps
from glassbot.core.arrays import Ints
from glassbot.core.jit import jitable, kernel
from glassbot.core.random import Key, below


def cross(
    genomes: AutomatonGenomes, mates: Ints, caps: AutomatonCaps, key: Key
) -> AutomatonGenomes:
    children = AutomatonGenomes._make(np.zeros_like(array) for array in genomes)
    _cross_all(genomes, mates, caps, key, children)
    return children


@kernel
def _cross_all(
    genomes: AutomatonGenomes,
    mates: Ints,
    caps: AutomatonCaps,
    key: Key,
    children: AutomatonGenomes,
) -> None:
    for member in range(len(mates)):
        head, tail = member_of(genomes, member), member_of(genomes, mates[member])
        child, slots = member_of(children, member), len(head.actions)
        shorter = min(_slots_spanned(head), _slots_spanned(tail))
        cut = 1 + below(key, min(member, mates[member]), shorter)
        if mates[member] == member or shorter == 0:
            cut = slots
        for slot in range(slots):
            parent = head if slot < cut else tail
            child.ages[slot] = parent.ages[slot]
            for actuator in range(child.actions.shape[1]):
                child.actions[slot, actuator] = parent.actions[slot, actuator]
                child.values[slot, actuator] = parent.values[slot, actuator]
        for number in range(head.transition_count[0]):
            if head.transitions[number]["source"] < cut:
                _inherit(child, head, number)
        for number in range(tail.transition_count[0]):
            if tail.transitions[number]["source"] >= cut and _fits(child, tail, number, caps):
                _inherit(child, tail, number)


@jitable
def _slots_spanned(genome: Genome) -> int:
    slots = len(genome.actions)
    while slots and not genome.ages[slots - 1]:
        slots -= 1
    return slots


@jitable
def _fits(child: Genome, parent: Genome, number: int, caps: AutomatonCaps) -> bool:
    transitions = child.transition_count[0] + 1
    nodes = node_count(child) + parent.transitions[number]["end"] - condition_start(parent, number)
    return bool(transitions <= caps.transitions and nodes + transitions <= 2 * caps.atoms)


@jitable
def _inherit(child: Genome, parent: Genome, number: int) -> None:
    if not child.ages[parent.transitions[number]["target"]]:
        return
    own_number, end = child.transition_count[0], node_count(child)
    for place in range(condition_start(parent, number), parent.transitions[number]["end"]):
        child.nodes[end] = parent.nodes[place]
        end += 1
    child.transitions[own_number] = parent.transitions[number]
    child.transitions[own_number]["end"] = end
    child.ages[part_of(child, own_number)] = parent.ages[part_of(parent, number)]
    child.transition_count[0] += 1
