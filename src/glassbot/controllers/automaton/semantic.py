"""The mutations that can change behaviour: μ6 and μ9 to μ11.

Each has a target, which is chosen first, so that age can block the change.
"""

import numpy as np

from glassbot.controllers.automaton import genome as codes
from glassbot.controllers.automaton.genome import CONSTANT, Genome, node_count, set_code
from glassbot.controllers.tables import InterfaceTables, draw_nudge, draw_value, fitted
from glassbot.core.arrays import Ints, Record, Records
from glassbot.core.interface import NO_ACTION
from glassbot.core.jit import jitable
from glassbot.core.random import Key, below

ATOMS, CONSTANTS, INPUTS = range(3)

# The chain of μ9, as [code, toward false or toward true, branch]. Its ends turn back.
_CHAIN = np.array(
    [
        [(codes.FALSE, codes.FALSE), (codes.SIMILAR, codes.SIMILAR)],  # =
        [(codes.EQUAL, codes.EQUAL), (codes.AT_MOST, codes.AT_LEAST)],  # ~
        [(codes.SIMILAR, codes.SIMILAR), (codes.LESS, codes.LESS)],  # <=
        [(codes.SIMILAR, codes.SIMILAR), (codes.GREATER, codes.GREATER)],  # >=
        [(codes.AT_MOST, codes.AT_MOST), (codes.DISSIMILAR, codes.DISSIMILAR)],  # <
        [(codes.AT_LEAST, codes.AT_LEAST), (codes.DISSIMILAR, codes.DISSIMILAR)],  # >
        [(codes.LESS, codes.GREATER), (codes.UNEQUAL, codes.UNEQUAL)],  # !~
        [(codes.DISSIMILAR, codes.DISSIMILAR), (codes.TRUE, codes.TRUE)],  # !=
        [(codes.FALSE, codes.FALSE), (codes.TRUE, codes.TRUE)],  # known
        [(codes.FALSE, codes.FALSE), (codes.TRUE, codes.TRUE)],  # unknown
        [(codes.EQUAL, codes.EQUAL), (codes.EQUAL, codes.EQUAL)],  # false
        [(codes.UNEQUAL, codes.UNEQUAL), (codes.UNEQUAL, codes.UNEQUAL)],  # true
    ]
)


@jitable
def list_nodes(genome: Genome, sought: int, found: Ints) -> int:
    """Write a node's place to `found` for each atom, constant or input, and return their number."""
    count = 0
    for place in range(node_count(genome)):
        code, right = genome.nodes[place]["code"], genome.nodes[place]["right"]
        found[count] = found[count + 1] = place
        if sought == ATOMS:
            count += code < codes.AND
        elif sought == CONSTANTS:
            count += code < codes.KNOWN and right == CONSTANT
        elif code < codes.FALSE:
            count += 1 if right == CONSTANT else 2
    return count


@jitable
def change_command(genome: Genome, slot: int, tables: InterfaceTables, key: Key) -> None:
    """μ6"""
    actuator = below(key, 0, len(tables.actions))
    actions, count = tables.actions[actuator], tables.action_counts[actuator]
    action, value = genome.actions[slot, actuator], genome.values[slot, actuator]
    nudged = value + draw_nudge(actions[action], key, 1)
    if action == NO_ACTION:
        action = below(key, 2, count)
    elif nudged < actions[action]["low"] and count > 1:
        action = (action + 1 + below(key, 2, count - 1)) % count
    else:
        value = nudged
    genome.actions[slot, actuator] = action
    genome.values[slot, actuator] = fitted(actions[action], value)


@jitable
def step_along_chain(genome: Genome, place: int, inputs: Records, key: Key) -> None:
    """μ9"""
    node = genome.nodes[place]
    code = _CHAIN[node["code"], below(key, 0, 2), below(key, 1, 2)]
    if code >= codes.FALSE:
        set_code(genome, place, code)
        return
    if node["code"] >= codes.FALSE:
        node["left"] = below(key, 2, len(inputs))
        if below(key, 3, 2):
            node["right"] = _draw_comparable(inputs, node["left"], key, 4)
        else:
            node["constant"] = draw_value(inputs[node["left"]], key, 4)
    node["code"] = code


@jitable
def change_constant(node: Record, inputs: Records, key: Key) -> None:
    """μ10"""
    compared = inputs[node["left"]]
    node["constant"] = fitted(compared, node["constant"] + draw_nudge(compared, key, 0))


@jitable
def change_input(node: Record, inputs: Records, key: Key) -> None:
    """μ11. A constant means nothing in another unit, so it is then drawn anew."""
    if node["right"] != CONSTANT:
        other = _draw_comparable(inputs, node["left"], key, 0)
        if below(key, 1, 2):
            node["left"] = other
        else:
            node["right"] = other
        return
    old_unit = inputs[node["left"]]["unit"]
    node["left"] = below(key, 0, len(inputs))
    new = inputs[node["left"]]
    if node["code"] < codes.KNOWN:
        keeps_unit = new["unit"] == old_unit
        node["constant"] = fitted(new, node["constant"]) if keeps_unit else draw_value(new, key, 1)


@jitable
def _draw_comparable(inputs: Records, like: int, key: Key, index: int) -> int:
    """Any input that has the same unit as `like`."""
    unit, count = inputs[like]["unit"], 0
    for item in inputs:
        count += item["unit"] == unit
    remaining, place = below(key, index, count), -1
    while remaining >= 0:
        place += 1
        remaining -= inputs[place]["unit"] == unit
    return place
