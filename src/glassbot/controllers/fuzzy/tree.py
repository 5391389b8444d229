"""Fuzzy rules as immutable values. Inputs, actions and sets are referred to by name."""

from dataclasses import dataclass
from typing import TypeAlias

from glassbot.controllers.junctions import Junction, atoms, joined


@dataclass(frozen=True)
class Clause:
    input: str
    set: str
    negated: bool = False


Premise: TypeAlias = Clause | Junction[Clause]


@dataclass(frozen=True)
class Consequent:
    action: str
    set: str | None
    """None for an action that takes no value."""


@dataclass(frozen=True)
class Rule:
    premise: Premise
    consequents: tuple[Consequent, ...]


@dataclass(frozen=True)
class Ruleset:
    rules: tuple[Rule, ...] = ()
    """Their order means nothing: the actions' priorities settle conflicts."""

    @property
    def clauses(self) -> list[Clause]:
        return [clause for rule in self.rules for clause in atoms(rule.premise)]


def without_repeats(tree: Ruleset) -> Ruleset:
    rules = (Rule(_distinct(rule.premise), rule.consequents) for rule in tree.rules)
    return Ruleset(tuple(dict.fromkeys(rules)))


def _distinct(premise: Premise) -> Premise:
    if isinstance(premise, Clause):
        return premise
    return joined(premise.word, list(dict.fromkeys(map(_distinct, premise.operands))))
