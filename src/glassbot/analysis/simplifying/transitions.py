"""The fewest transitions and comparisons that send every reading to the same next state."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias, cast

from glassbot.analysis.logic.behaviour import first_true
from glassbot.analysis.logic.formulas import FALSE, TRUE, Formula
from glassbot.analysis.logic.meaning import Expression, Meaning
from glassbot.analysis.simplifying.expressions import join, length, negated, reduced
from glassbot.controllers.automaton.tree import Condition, Transition

Transitions: TypeAlias = tuple[Transition, ...]

# Each rearrangement is reduced in full, so only those with a fair chance are tried.
_MOST_TRANSITIONS_REARRANGED = 8
_MOST_COMPARISONS_ADDED = 6
_MOST_COMPARISONS_SWAPPED = 12


def simplify_transitions(transitions: Transitions, first: str, meaning: Meaning) -> Transitions:
    """`first` is the state to which the robot returns if no transition is true."""
    state = _State(first, meaning)
    best = state.tidy(transitions)
    while len(best) <= _MOST_TRANSITIONS_REARRANGED:
        most = size(best)[0] + _MOST_COMPARISONS_ADDED
        trials = (state.tidy(it) for it in state.rearrangements(best) if size(it)[0] <= most)
        smaller = next((trial for trial in trials if _is_smaller(trial, best)), None)
        if smaller is None:
            break
        best = smaller
    return best


def size(transitions: Transitions) -> tuple[int, int]:
    return sum(length(item.condition) for item in transitions), len(transitions)


def _is_smaller(trial: Transitions, best: Transitions) -> bool:
    new, old = size(trial), size(best)
    return new < old and len(trial) <= len(best)


def _transition(condition: Expression, target: str) -> Transition:
    return Transition(cast(Condition, condition), target)


class _State:
    def __init__(self, first: str, meaning: Meaning) -> None:
        self.first, self.meaning, self.logic = first, meaning, meaning.logic

    def tidy(self, transitions: Transitions) -> Transitions:
        while (tidier := self._joined(self._reduced(transitions))) != transitions:
            transitions = tidier
        return transitions

    def rearrangements(self, transitions: Transitions) -> Iterator[Transitions]:
        """Other ways to say the same, which may be longer until they are tidied."""
        for place, item in reversed(list(enumerate(transitions))):
            if item.target == self.first:
                unless = negated(item.condition, self.meaning.interface)
                later = [
                    _transition(join("and", [unless, other.condition]), other.target)
                    if self._overlap(item, other)
                    else other
                    for other in transitions[place + 1 :]
                ]
                yield (*transitions[:place], *later)
        for place, (item, other) in enumerate(pairwise(transitions)):
            is_short = size((item, other))[0] <= _MOST_COMPARISONS_SWAPPED
            if is_short and not self._overlap(item, other):
                yield (*transitions[:place], other, item, *transitions[place + 2 :])

    def _overlap(self, item: Transition, other: Transition) -> bool:
        """Whether their order matters."""
        both = self.meaning(item.condition), self.meaning(other.condition)
        return item.target != other.target and self.logic.possible(*both)

    def _reduced(self, transitions: Transitions) -> Transitions:
        """A condition matters where it is reached, unless what follows has the same target."""
        kept, reached = list[Transition](), TRUE
        rest = [(self.meaning(item.condition), item.target) for item in transitions]
        for place, item in enumerate(transitions):
            if self.logic.exhausted:
                return (*kept, *transitions[place:])
            care = self.logic.all(reached, ~self._leads_to(item.target, rest[place + 1 :]))
            if (condition := reduced(item.condition, care, self.meaning)) is not False:
                kept.append(_transition(condition, item.target))
                reached = self.logic.all(reached, ~self.meaning(condition))
        return tuple(kept)

    def _leads_to(self, target: str, transitions: Sequence[tuple[Formula, str]]) -> Formula:
        leads = TRUE if target == self.first else FALSE
        for formula, other in reversed(transitions):
            if other == target:
                leads = self.logic.any(formula, leads)
            elif leads != FALSE:
                leads = self.logic.all(~formula, leads)
        return leads

    def _joined(self, transitions: Transitions) -> Transitions:
        """Two with one target become one, if either can pass all those between them."""
        kept: list[Transition] = []
        for number, item in enumerate(transitions):
            if self.logic.exhausted:
                return (*kept, *transitions[number:])
            same = [place for place, other in enumerate(kept) if other.target == item.target]
            kept.append(item)
            if not same:
                continue
            place, formulas = same[-1], [self.meaning(other.condition) for other in kept]
            taken = list(first_true(self.logic, formulas))
            both = _transition(join("or", [kept[place].condition, item.condition]), item.target)
            if not self.logic.possible(formulas[-1], self.logic.any(*taken[place + 1 : -1])):
                kept[place:] = [both, *kept[place + 1 : -1]]
            elif not self.logic.possible(taken[place], self.logic.any(*formulas[place + 1 : -1])):
                kept[place:] = [*kept[place + 1 : -1], both]
        return tuple(kept)
