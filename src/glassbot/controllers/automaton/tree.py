"""An automaton as immutable values. Inputs, actions and states are referred to by name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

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


@dataclass(frozen=True)
class Junction:
    """Two or more conditions, none of them a junction of the same word. Build one with `join`."""

    word: Literal["and", "or"]
    operands: tuple["Condition", ...]


Atom: TypeAlias = bool | Comparison | Presence
Condition: TypeAlias = Atom | Junction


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
        return [atom for transition in self.transitions for atom in atoms(transition.condition)]


def join(word: Literal["and", "or"], operands: Iterable[Condition]) -> Condition:
    flat: list[Condition] = []
    for operand in operands:
        same_word = isinstance(operand, Junction) and operand.word == word
        flat += operand.operands if isinstance(operand, Junction) and same_word else [operand]
    if len(flat) > 1:
        return Junction(word, tuple(flat))
    return flat[0] if flat else word == "and"


def atoms(condition: Condition) -> Iterator[Atom]:
    if isinstance(condition, Junction):
        for operand in condition.operands:
            yield from atoms(operand)
    else:
        yield condition
