"""Between rulesets and chromosomes."""

from collections.abc import Iterator

import numpy as np

from glassbot.controllers.fuzzy.genome import AND, GENE, OR, UNUSED, premise_of
from glassbot.controllers.fuzzy.language import write_consequent, write_premise
from glassbot.controllers.fuzzy.terms import Vocabulary
from glassbot.controllers.fuzzy.tree import Clause, Consequent, Premise, Rule, Ruleset
from glassbot.controllers.junctions import joined
from glassbot.core.arrays import Record, Records

Connector = tuple[int, int]
"""Its code and its depth."""
_CONNECTOR_NAMES = {AND: "and", OR: "or", UNUSED: "*"}


def encode(tree: Ruleset, vocabulary: Vocabulary) -> Records:
    genes = []
    for rule in tree.rules:
        for clause, connector in _in_a_row(rule.premise, 0, (UNUSED, 0)):
            term = vocabulary.input_numbers[clause.input, clause.set]
            genes.append((term, False, clause.negated, *connector, False))
        for place, consequent in enumerate(rule.consequents):
            term = vocabulary.action_numbers[consequent.action, consequent.set]
            genes.append((term, True, False, UNUSED, 0, place > 0))
    return np.array(genes, GENE)


def decode(genes: Records, vocabulary: Vocabulary) -> Ruleset:
    rules = []
    for (start, end), places in rule_genes(genes).items():
        consequents = tuple(_consequent(genes[place], vocabulary) for place in places)
        rules.append(Rule(_premise(genes[start:end], vocabulary), consequents))
    return Ruleset(tuple(rules))


def rule_genes(genes: Records) -> dict[tuple[int, int], list[int]]:
    """For the range of each rule's premise, the places of its consequents."""
    rules: dict[tuple[int, int], list[int]] = {}
    for place in np.flatnonzero(genes["is_consequent"]).tolist():
        start, end = premise_of(genes, place)
        if start < end:
            rules.setdefault((start, end), []).append(place)
    return rules


def describe(gene: Record, vocabulary: Vocabulary) -> str:
    if gene["is_consequent"]:
        return f"then {write_consequent(_consequent(gene, vocabulary))}"
    return f"{write_premise(_clause(gene, vocabulary))} {_CONNECTOR_NAMES[gene['connector']]}"


def _in_a_row(premise: Premise, depth: int, last: Connector) -> Iterator[tuple[Clause, Connector]]:
    """Each clause, with the connector that follows it."""
    if isinstance(premise, Clause):
        yield premise, last
        return
    is_and = premise.word == "and"
    connectors = [(AND if is_and else OR, depth)] * (len(premise.operands) - 1)
    for operand, connector in zip(premise.operands, [*connectors, last], strict=True):
        yield from _in_a_row(operand, depth + is_and, connector)


def _premise(genes: Records, vocabulary: Vocabulary) -> Premise:
    if len(genes) == 1:
        return _clause(genes[0], vocabulary)
    tightness = 2 * genes["depth"][:-1].astype(int) + (genes["connector"][:-1] != OR)
    loosest = np.flatnonzero(tightness == tightness.min())
    operands = [_premise(part, vocabulary) for part in np.split(genes, loosest + 1)]
    return joined("and" if tightness.min() % 2 else "or", operands)


def _clause(gene: Record, vocabulary: Vocabulary) -> Clause:
    name, word = vocabulary.input_names[gene["term"]]
    return Clause(name, word, bool(gene["negated"]))


def _consequent(gene: Record, vocabulary: Vocabulary) -> Consequent:
    return Consequent(*vocabulary.action_names[gene["term"]])
