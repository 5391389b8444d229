"""A chromosome becomes its working rules in order of priority, and clauses ready to evaluate."""

from typing import NamedTuple

import numpy as np

from glassbot.controllers.fuzzy.genome import OR, FuzzyGenomes, premise_of
from glassbot.controllers.fuzzy.terms import FuzzyTerms
from glassbot.core.arrays import Bools, Ints, Record, Records
from glassbot.core.jit import jitable, kernel

# Each of a clause's two ramps is (reading − zero) × slope. A set is the lower of them. Its negation
# is the higher of two others rather than 1 − μ, so that rounding never decides whether it is 0.
_CLAUSE = np.dtype(
    [(name, "f8") for name in ("left_zero", "left_slope", "right_zero", "right_slope")]
    + [("input", "u4"), ("negated", "?"), ("ends_and", "?"), ("depth", "u1")],
    align=True,
)
_RULE = np.dtype([(name, "u4") for name in ("term", "first_clause", "end_clause", "part")])
_SHEER = 1e200


class FuzzyProgram(NamedTuple):
    wanted: Bools
    clauses: Records
    rules: Records
    first_rules: Ints
    """[member + 1]: where each member's rules start."""
    terms: Records
    """Those of the actions."""


def express(genomes: FuzzyGenomes, terms: FuzzyTerms, inputs: int) -> FuzzyProgram:
    genes = int(genomes.lengths.sum())
    program = FuzzyProgram(
        np.zeros(inputs, np.bool_),
        np.empty(genes, _CLAUSE),
        np.empty(genes, _RULE),
        np.zeros(len(genomes.lengths) + 1, np.int32),
        terms.actions,
    )
    _express_all(genomes, terms.inputs, program)
    return program


@kernel
def _express_all(genomes: FuzzyGenomes, input_terms: Records, program: FuzzyProgram) -> None:
    offset = count = 0
    for member in range(len(genomes.lengths)):
        genes = genomes.genes[member]
        for place in range(genomes.lengths[member]):
            start, end = premise_of(genes, place) if genes[place]["is_consequent"] else (0, 0)
            for at in range(start, end):
                term = input_terms[genes[at]["term"]]
                _write_clause(program.clauses[offset + at], genes[at], term, at == end - 1)
                program.wanted[term["input"]] = True
            if start < end:
                slot = _make_room(
                    program.rules, program.first_rules[member], count, genes[place]["term"]
                )
                rule = program.rules[slot]
                rule["term"], rule["part"] = genes[place]["term"], place
                rule["first_clause"], rule["end_clause"] = offset + start, offset + end
                count += 1
        offset += genomes.lengths[member]
        program.first_rules[member + 1] = count


@jitable
def _make_room(rules: Records, first: int, end: int, term: int) -> int:
    """The place that keeps a member's rules sorted by their terms."""
    while end > first and rules[end - 1]["term"] > term:
        rules[end] = rules[end - 1]
        end -= 1
    return end


@jitable
def _write_clause(clause: Record, gene: Record, term: Record, is_last: bool) -> None:
    clause["input"], clause["negated"] = term["input"], gene["negated"]
    clause["ends_and"] = is_last or gene["connector"] == OR
    clause["depth"] = 0 if is_last else gene["depth"]
    clause["left_zero"], clause["left_slope"] = ramp(
        term["start"], term["top_start"], 1, gene["negated"]
    )
    clause["right_zero"], clause["right_slope"] = ramp(
        term["end"], term["top_end"], -1, gene["negated"]
    )


@jitable
def ramp(foot: np.float32, top: np.float32, inward: int, negated: bool) -> tuple[float, float]:
    """The zero and the slope of one side. A sheer side belongs to the top."""
    width = abs(np.float64(top) - np.float64(foot))
    slope = inward / width if width else inward * _SHEER
    if negated:
        return float(np.float64(top)), float(-slope)
    just_outside = np.nextafter(foot, np.float32(-inward * np.inf))
    return float(np.float64(foot if width else just_outside)), float(slope)
