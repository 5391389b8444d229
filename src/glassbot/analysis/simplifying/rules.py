"""The fewest fuzzy rules and clauses that give the same decisions."""

from collections import defaultdict
from typing import cast

from glassbot.analysis.logic.behaviour import FuzzyBehaviour, is_steady, set_of
from glassbot.analysis.logic.formulas import Formula
from glassbot.analysis.logic.meaning import Expression
from glassbot.analysis.simplifying.expressions import join, reduced
from glassbot.controllers.fuzzy.tree import Consequent, Premise, Rule, Ruleset


def simplify_rules(behaviour: FuzzyBehaviour) -> Ruleset:
    rules = behaviour.tree.rules
    while True:
        tidier = _Reduction(behaviour, _joined(rules)).rules()
        if tidier == rules:
            return Ruleset(rules)
        rules = tidier


def _joined(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """One rule for all that conclude the same, and one for all that have the same premise."""
    premises: dict[frozenset[Consequent], list[Rule]] = defaultdict(list)
    for rule in rules:
        premises[frozenset(rule.consequents)].append(rule)
    conclusions: dict[Expression, dict[Consequent, None]] = defaultdict(dict)
    for alike in premises.values():
        premise = join("or", [rule.premise for rule in alike])
        conclusions[premise] |= dict.fromkeys(alike[0].consequents)
    return tuple(Rule(cast(Premise, item), tuple(conclusions[item])) for item in conclusions)


class _Reduction:
    """Reduces the rules one by one, each in the light of the others as they then are."""

    def __init__(self, behaviour: FuzzyBehaviour, rules: tuple[Rule, ...]) -> None:
        self.logic, self.interface = behaviour.logic, behaviour.interface
        self.fires, self.graded = behaviour.meaning, behaviour.graded
        self.kept = dict(enumerate(rules))
        self.premises: dict[Consequent, dict[int, tuple[Formula, Formula]]] = defaultdict(dict)
        """By the number of each rule that concludes it: where that fires, and how strongly."""
        for number in self.kept:
            self._enter(number)

    def rules(self) -> tuple[Rule, ...]:
        for number in reversed(list(self.kept)):
            if not self.logic.exhausted:
                self._reduce(number)
        return tuple(self.kept.values())

    def _enter(self, number: int) -> None:
        rule = self.kept[number]
        formulas = self.fires(rule.premise), self.graded(rule.premise)
        for consequent in rule.consequents:
            self.premises[consequent][number] = formulas

    def _reduce(self, number: int) -> None:
        rule, cares = self.kept[number], {}
        for consequent in rule.consequents:
            care = self._care(number, consequent)
            if self.logic.possible(care, self.graded(rule.premise)):
                cares[consequent] = care
            else:
                del self.premises[consequent][number]
        if not cares:
            del self.kept[number]
            return
        premise = reduced(rule.premise, self.logic.any(*cares.values()), self.graded, False)
        self.kept[number] = Rule(cast(Premise, premise or rule.premise), tuple(cares))
        self._enter(number)

    def _care(self, number: int, consequent: Consequent) -> Formula:
        """The readings and levels at which this conclusion of a rule can change a decision."""
        logic, (actuator, place) = self.logic, self.interface.action_places[consequent.action]
        higher, blended = list[Formula](), list[Formula]()
        for other, premises in self.premises.items():
            other_actuator, other_place = self.interface.action_places[other.action]
            if other_actuator == actuator and other_place <= place and other != consequent:
                rivals = higher if other_place < place else blended
                rivals += (fires for fires, _ in premises.values())
        covered = [
            height for key, (_, height) in self.premises[consequent].items() if key != number
        ]
        care = ~logic.any(*higher, *covered)
        if is_steady(set_of(consequent, self.interface)):
            return logic.all(care, logic.any(self.graded.at_level_zero, *blended))
        return care
