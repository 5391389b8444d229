"""`and` and `or`, over either kind's atoms."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, cast

Word = Literal["and", "or"]
Atom = TypeVar("Atom")

BOTH_WORDS: tuple[Word, Word] = ("and", "or")
WORDS: dict[str, Word] = {"any_of": "or", "all_of": "and"}
"""By the names of the grammar's rules."""


@dataclass(frozen=True)
class Junction(Generic[Atom]):
    """Two or more operands, none of them a junction of the same word. Build one with `joined`."""

    word: Word
    operands: "tuple[Atom | Junction[Atom], ...]"


def joined(word: Word, operands: Iterable[Atom | Junction[Atom]]) -> Atom | Junction[Atom]:
    """There must be at least one operand."""
    flat: list[Atom | Junction[Atom]] = []
    for operand in operands:
        if isinstance(operand, Junction) and operand.word == word:
            flat += operand.operands
        else:
            flat.append(operand)
    return Junction(word, tuple(flat)) if len(flat) > 1 else flat[0]


def atoms(condition: Atom | Junction[Atom]) -> Iterator[Atom]:
    pending = [condition]
    while pending:
        part = pending.pop()
        if isinstance(part, Junction):
            pending += reversed(part.operands)
        else:
            yield part


def with_atoms(
    condition: Atom | Junction[Atom], change: Callable[[Atom], Atom | Junction[Atom] | None]
) -> Atom | Junction[Atom] | None:
    """Each atom replaced by what `change` gives. None drops it, and so may leave nothing."""
    if not isinstance(condition, Junction):
        return change(condition)
    changed: Iterator[Any] = (with_atoms(cast(Any, item), change) for item in condition.operands)
    kept = [operand for operand in changed if operand is not None]
    return joined(condition.word, kept) if kept else None
