"""Drawing one of the paper's eleven mutations for each member, and applying it."""

from typing import NamedTuple

import numpy as np

from glassbot.controllers.automaton import semantic, syntactic
from glassbot.controllers.automaton.genome import (
    AutomatonGenomes,
    Genome,
    member_of,
    owner_of,
    part_of,
)
from glassbot.controllers.automaton.syntactic import AutomatonCaps
from glassbot.controllers.tables import InterfaceTables
from glassbot.core.arrays import Bools, Doubles, Ints
from glassbot.core.jit import jitable, kernel
from glassbot.core.kind import NO_PART, Mutations, Outcome
from glassbot.core.random import Key, below, subkey, uniform


class AutomatonVariation(NamedTuple):
    tables: InterfaceTables
    idle: Bools
    """[actuator, action]: whether it lets the last command run on."""
    caps: AutomatonCaps
    cumulative_odds: Doubles


def mutate(
    genomes: AutomatonGenomes,
    variation: AutomatonVariation,
    chosen: Bools,
    mutability: Doubles,
    key: Key,
) -> Mutations:
    mutations = Mutations(np.empty(len(chosen), np.int32), np.empty(len(chosen), np.int32))
    found = np.empty(genomes.nodes.shape[1] + genomes.ages.shape[1] + 2, np.int32)
    _mutate_all(genomes, variation, chosen, mutability, key, found, mutations)
    return mutations


@kernel
def _mutate_all(
    genomes: AutomatonGenomes,
    variation: AutomatonVariation,
    chosen: Bools,
    mutability: Doubles,
    key: Key,
    found: Ints,
    mutations: Mutations,
) -> None:
    for member in range(len(chosen)):
        genome, own_key = member_of(genomes, member), subkey(key, member)
        outcome, part = Outcome.NOTHING_TO_CHANGE, NO_PART
        if chosen[member]:
            number = _draw_number(variation.cumulative_odds, own_key)
            if number == 6 or number >= 9:
                outcome, part = _semantic(
                    genome, number, variation.tables, mutability[member], found, own_key
                )
            else:
                outcome = _syntactic(genome, number, variation, found, subkey(own_key, 1))
        mutations.outcomes[member], mutations.parts[member] = outcome.value, part


@jitable
def _draw_number(cumulative_odds: Doubles, key: Key) -> int:
    """The paper's number for a mutation, from 1 to 11."""
    drawn, number = uniform(key, 0) * cumulative_odds[-1], 1
    while drawn >= cumulative_odds[number - 1]:
        number += 1
    return number


@jitable
def _syntactic(
    genome: Genome, number: int, variation: AutomatonVariation, found: Ints, key: Key
) -> Outcome:
    if number == 1:
        return syntactic.insert_state(genome, variation.tables, variation.caps, found, key)
    if number <= 3:
        return syntactic.remove_state(genome, variation.idle, number == 3, found, key)
    if number == 4:
        return syntactic.insert_transition(genome, variation.caps, found, key)
    if number == 5:
        return syntactic.remove_false_transition(genome, found, key)
    if number == 7:
        return syntactic.contract_condition(genome, found, key)
    return syntactic.expand_condition(genome, variation.caps, key)


@jitable
def _semantic(
    genome: Genome, number: int, tables: InterfaceTables, mutability: Doubles, found: Ints, key: Key
) -> tuple[Outcome, int]:
    if number == 6:
        count = syntactic.list_states(genome, found)
    else:
        sought = (semantic.ATOMS, semantic.CONSTANTS, semantic.INPUTS)[number - 9]
        count = semantic.list_nodes(genome, sought, found) if len(tables.inputs) else 0
    if count == 0:
        return Outcome.NOTHING_TO_CHANGE, NO_PART
    target = int(found[below(key, 1, count)])
    part = target if number == 6 else part_of(genome, owner_of(genome, target))
    if uniform(key, 2) >= mutability[part]:
        return Outcome.BLOCKED, NO_PART
    if number == 6:
        semantic.change_command(genome, target, tables, subkey(key, 3))
    elif number == 9:
        semantic.step_along_chain(genome, target, tables.inputs, subkey(key, 3))
    elif number == 10:
        semantic.change_constant(genome.nodes[target], tables.inputs, subkey(key, 3))
    else:
        semantic.change_input(genome.nodes[target], tables.inputs, subkey(key, 3))
    return Outcome.SEMANTIC, part
