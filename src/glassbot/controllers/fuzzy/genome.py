"""Messy chromosomes: rows of premise and consequent genes, in any order.

A rule is a run of premise genes and the consequent gene that ends it, on which its age sits. A
consequent with no premise before it, and premises with no consequent after them, do nothing.
"""

from typing import NamedTuple

import numpy as np

from glassbot.core.arrays import Ints, Records
from glassbot.core.jit import jitable
from glassbot.core.kind import NO_PART

AND, OR, UNUSED = range(3)
"""Connectors. Inside a rule, the unused one counts as `and`."""

GENE = np.dtype(
    [
        ("term", "i4"),
        ("is_consequent", "?"),
        ("negated", "?"),
        ("connector", "u1"),  # between this clause and the next
        # Only written rules use these two: how many parentheses enclose the connector, and whether
        # a consequent follows a comma and so shares the premise of the one before it.
        ("depth", "u1"),
        ("after_comma", "?"),
    ],
    align=True,
)


class FuzzyGenomes(NamedTuple):
    lengths: Ints
    """[member]"""
    genes: Records
    """[member, gene]"""
    ages: Ints
    """[member, gene]"""


def allocate(members: int, genes: int) -> FuzzyGenomes:
    shape = members, genes
    return FuzzyGenomes(
        np.zeros(members, np.int32), np.zeros(shape, GENE), np.zeros(shape, np.int32)
    )


@jitable
def premise_of(genes: Records, consequent: int) -> tuple[int, int]:
    """The range of a consequent gene's premise genes, which is empty if it does nothing."""
    end = consequent
    while end > 0 and genes[end]["after_comma"] and genes[end - 1]["is_consequent"]:
        end -= 1
    start = end
    while start > 0 and not genes[start - 1]["is_consequent"]:
        start -= 1
    return start, end


@jitable
def rule_of(genes: Records, place: int) -> int:
    """The consequent gene of the rule that a gene belongs to, or NO_PART for a leftover."""
    while place < len(genes) and not genes[place]["is_consequent"]:
        place += 1
    if place == len(genes):
        return NO_PART
    start, end = premise_of(genes, place)
    return place if start < end else NO_PART


@jitable
def holds_a_rule(genes: Records) -> bool:
    found = False
    for place in range(1, len(genes)):
        found |= genes[place]["is_consequent"] and not genes[place - 1]["is_consequent"]
    return found
