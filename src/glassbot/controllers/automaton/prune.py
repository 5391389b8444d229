"""Dropping the dead code that evolution leaves, as far as it is plain without a solver."""

from dataclasses import replace

from glassbot.controllers.automaton.tree import (
    Automaton,
    Comparison,
    Condition,
    Presence,
    State,
    Transition,
    join,
)
from glassbot.controllers.junctions import Junction
from glassbot.core.interface import Interface


def prune(tree: Automaton, interface: Interface) -> Automaton:
    """States keep their names and their order."""
    if not tree.states:
        return tree
    initial = tree.states[0].name
    states = {state.name: _prune_transitions(state, initial, interface) for state in tree.states}
    reached, frontier = {initial}, [initial]
    while frontier:
        targets = {item.target for item in states[frontier.pop()].transitions} - reached
        reached |= targets
        frontier += targets
    return Automaton(tuple(state for state in states.values() if state.name in reached))


def _prune_transitions(state: State, initial: str, interface: Interface) -> State:
    kept: list[Transition] = []
    for transition in state.transitions:
        condition = _fold(transition.condition, interface)
        if condition is not False:
            kept.append(Transition(condition, transition.target))
        if condition is True:
            break
    while kept and kept[-1].target == initial:
        kept.pop()
    return replace(state, transitions=tuple(kept))


def _fold(condition: Condition, interface: Interface) -> Condition:
    if isinstance(condition, Comparison) and condition.input == condition.operand:
        reflexive = condition.operator in ("=", "~", "<=", ">=")
        condition = reflexive and Presence(condition.input, known=True)
    if isinstance(condition, Presence) and not interface.input(condition.input).optional:
        return condition.known
    if not isinstance(condition, Junction):
        return condition
    deciding = condition.word == "or"
    operands = dict.fromkeys(_fold(operand, interface) for operand in condition.operands)
    if deciding in operands:
        return deciding
    return join(condition.word, [item for item in operands if not isinstance(item, bool)])
