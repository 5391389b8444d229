"""An automaton as immutable values. Inputs, actions and states are referred to by name."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias, cast

from glassbot.controllers.junctions import Junction, Word, atoms, joined
from glassbot.core.interface import Command

OPERATORS = ("=", "~", "<=", ">=", "<", ">", "!~", "!=")


@dataclass(frozen=True)
class Comparison:
    input: str
    operator: str
    operand: str | float
    """Another input, or a constant."""


@dataclass(frozen=True)
class Presence:
    """`known X` or `unknown X`."""

    input: str
    known: bool


Atom: TypeAlias = bool | Comparison | Presence
Condition: TypeAlias = Atom | Junction[Atom]


@dataclass(frozen=True)
class Transition:
    condition: Condition
    target: str


@dataclass(frozen=True)
class State:
    name: str
    commands: tuple[Command, ...]
    """In the order of the actuators. One that is left out gets none."""
    transitions: tuple[Transition, ...] = ()


@dataclass(frozen=True)
class Automaton:
    states: tuple[State, ...] = ()
    """The first is the initial one. With none, every decision is none."""

    @property
    def transitions(self) -> list[Transition]:
        return [transition for state in self.states for transition in state.transitions]

    @property
    def atoms(self) -> list[Atom]:
        found: list[Atom] = []
        for transition in self.transitions:
            found += atoms(cast(Junction[Atom], transition.condition))
        return found


def join(word: Word, operands: Iterable[Condition]) -> Condition:
    """With no operands, `and` is true and `or` is false."""
    return joined(word, list(operands) or [word == "and"])
