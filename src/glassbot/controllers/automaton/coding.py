"""Between trees and genomes."""

from collections.abc import Iterator

import numpy as np

from glassbot.controllers.automaton import genome as codes
from glassbot.controllers.automaton.genome import CONSTANT, Genome
from glassbot.controllers.automaton.tree import (
    OPERATORS,
    Atom,
    Automaton,
    Comparison,
    Condition,
    Presence,
    State,
    Transition,
    join,
)
from glassbot.controllers.junctions import Junction
from glassbot.core.interface import NO_ACTION, Command, Interface

Node = tuple[int, int, int, float]


def encode(tree: Automaton, interface: Interface, genome: Genome) -> None:
    """Fill an empty genome that is large enough."""
    slots = {state.name: slot for slot, state in enumerate(tree.states)}
    nodes: list[Node] = []
    transitions = []
    genome.actions[:] = NO_ACTION
    for slot, state in enumerate(tree.states):
        for name, value in state.commands:
            actuator, action = interface.action_places[name]
            genome.actions[slot, actuator] = action
            genome.values[slot, actuator] = interface.action(name).low if value is None else value
        for transition in state.transitions:
            nodes += _postfix(transition.condition, interface)
            transitions.append((slot, slots[transition.target], len(nodes)))
    genome.transition_count[0] = len(transitions)
    genome.transitions[: len(transitions)] = np.array(transitions, codes.TRANSITION)
    genome.nodes[: len(nodes)] = np.array(nodes, codes.NODE)
    genome.ages[: len(slots)] = 1
    genome.ages[len(genome.actions) :][: len(transitions)] = 1


def decode(genome: Genome, interface: Interface) -> Automaton:
    names = {slot: f"s{number}" for number, slot in enumerate(live_slots(genome), start=1)}
    outgoing: dict[int, list[Transition]] = {slot: [] for slot in names}
    start = 0
    for source, target, end in genome.transitions[: genome.transition_count[0]].tolist():
        condition = _condition(genome.nodes[start:end].tolist(), interface)
        outgoing[source].append(Transition(condition, names[target]))
        start = end
    return Automaton(
        tuple(
            State(name, tuple(_commands(genome, slot, interface)), tuple(outgoing[slot]))
            for slot, name in names.items()
        )
    )


def live_slots(genome: Genome) -> list[int]:
    return [int(slot) for slot in np.flatnonzero(genome.ages[: len(genome.actions)])]


def _postfix(condition: Condition, interface: Interface) -> Iterator[Node]:
    places = interface.input_places
    match condition:
        case Junction(word, operands):
            for place, operand in enumerate(operands):
                yield from _postfix(operand, interface)
                if place:
                    yield codes.AND if word == "and" else codes.OR, 0, CONSTANT, 0
        case Comparison(name, operator, str(other)):
            yield OPERATORS.index(operator), places[name], places[other], 0
        case Comparison(name, operator, float() | int() as constant):
            yield OPERATORS.index(operator), places[name], CONSTANT, constant
        case Presence(name, known):
            yield codes.KNOWN if known else codes.UNKNOWN, places[name], CONSTANT, 0
        case _:
            yield codes.TRUE if condition else codes.FALSE, 0, CONSTANT, 0


def _condition(nodes: list[Node], interface: Interface) -> Condition:
    stack: list[Condition] = []
    for node in nodes:
        if node[0] >= codes.AND:
            stack[-2:] = [join("and" if node[0] == codes.AND else "or", stack[-2:])]
        else:
            stack.append(_atom(node, interface))
    return stack[0]


def _atom(node: Node, interface: Interface) -> Atom:
    code, left, right, constant = node
    if code >= codes.FALSE:
        return code == codes.TRUE
    first = interface.inputs[left]
    if code >= codes.KNOWN:
        return Presence(first.name, code == codes.KNOWN)
    operand = first.constant(constant) if right == CONSTANT else interface.inputs[right].name
    return Comparison(first.name, OPERATORS[code], operand)


def _commands(genome: Genome, slot: int, interface: Interface) -> Iterator[Command]:
    chosen = zip(genome.actions[slot].tolist(), genome.values[slot].tolist(), strict=True)
    for actuator, (place, value) in zip(interface.actuators, chosen, strict=True):
        if place != NO_ACTION:
            action = actuator.actions[place]
            yield Command(action.name, action.constant(value) if action.takes_value else None)
