"""Mamdani inference: `and` is min, `or` is max, and the first action that fires at all wins."""

import numpy as np

from glassbot.controllers.fuzzy import centroid as sets
from glassbot.controllers.fuzzy.program import FuzzyProgram
from glassbot.core import limits
from glassbot.core.arrays import Bools, Doubles, Indices, Ints, Record, Records, Singles
from glassbot.core.interface import NO_ACTION
from glassbot.core.jit import jitable, kernel

# Rows of the workspace after the centroid's: what each open parenthesis has interrupted.
_ANY_OUTSIDE, _ALL_OUTSIDE = sets.ROWS, sets.ROWS + 1


def new_workspace(program: FuzzyProgram, agents: int) -> Doubles:
    """Rules remember nothing, so all agents share their memory as scratch space."""
    return np.zeros((sets.ROWS + 2, max(agents, len(program.terms), limits.NESTING + 1)))


@jitable
def decide(
    program: FuzzyProgram,
    members: Indices,
    work: Doubles,
    due: Bools,
    readings: Singles,
    actions: Ints,
    values: Singles,
) -> None:
    for agent in range(len(due)):
        if not due[agent]:
            continue
        for actuator in range(len(actions)):
            actions[actuator, agent] = NO_ACTION
        place, end = program.first_rules[members[agent]], program.first_rules[members[agent] + 1]
        while place < end:
            term = program.terms[program.rules[np.uint32(place)]["term"]]
            if actions[term["actuator"], agent] != NO_ACTION:
                place += 1
                continue
            place, fired = _fire_action(program, place, end, readings, agent, work)
            if fired:
                value = sets.centroid(program.terms, work, fired)
                actions[term["actuator"], agent] = term["code"]
                values[term["actuator"], agent] = min(max(value, term["low"]), term["high"])


@jitable
def _fire_action(
    program: FuzzyProgram, first: int, end: int, readings: Singles, agent: int, work: Doubles
) -> tuple[int, int]:
    """Try all rules for the action of the `first`. Returns the next rule, and the sets fired."""
    action, fired = program.terms[program.rules[np.uint32(first)]["term"]]["variable"], 0
    for place in range(first, end):
        rule = program.rules[np.uint32(place)]
        if program.terms[rule["term"]]["variable"] != action:
            return place, fired
        height = activation(program.clauses, rule, readings, agent, work)
        if height > 0 and fired and work[sets.TERMS, fired - 1] == rule["term"]:
            work[sets.HEIGHTS, fired - 1] = max(work[sets.HEIGHTS, fired - 1], height)
        elif height > 0:
            work[sets.TERMS, fired], work[sets.HEIGHTS, fired] = rule["term"], height
            fired += 1
    return end, fired


@jitable
def activation(
    clauses: Records, rule: Record, readings: Singles, agent: int, work: Doubles
) -> float:
    any_of, all_of, depth = 0.0, 1.0, 0
    for place in range(rule["first_clause"], rule["end_clause"]):
        clause = clauses[place]
        while depth < clause["depth"]:
            work[_ANY_OUTSIDE, depth], work[_ALL_OUTSIDE, depth] = any_of, all_of
            any_of, all_of, depth = 0.0, 1.0, depth + 1
        truth = _truth(clause, readings[clause["input"], agent])
        all_of = truth if truth < all_of else all_of
        while depth > clause["depth"]:
            depth -= 1
            all_of = min(work[_ALL_OUTSIDE, depth], max(any_of, all_of))
            any_of = work[_ANY_OUTSIDE, depth]
        if clause["ends_and"]:
            any_of, all_of = all_of if all_of > any_of else any_of, 1.0
    return any_of


@jitable
def _truth(clause: Record, reading: float) -> float:
    """Over 1 on a set's top, which `and` cuts off. An unknown reading gives 0."""
    left = (reading - clause["left_zero"]) * clause["left_slope"]
    right = (reading - clause["right_zero"]) * clause["right_slope"]
    truth = left if (left > right) == clause["negated"] else right
    return float(truth if truth > 0 else 0.0)


@kernel
def mark_firing(
    program: FuzzyProgram, samples: Singles, thresholds: Doubles, work: Doubles, marks: Bools
) -> None:
    """Mark the consequent genes of the rules that fire on enough of the samples."""
    for member in range(len(marks)):
        for rule in program.rules[program.first_rules[member] : program.first_rules[member + 1]]:
            fired = 0
            for sample in range(samples.shape[1]):
                fired += activation(program.clauses, rule, samples, sample, work) > 0
            share = fired / samples.shape[1]
            marks[member, rule["part"]] = share >= thresholds[member, rule["part"]]


@kernel
def measure_firing(
    program: FuzzyProgram,
    owners: Ints,
    samples: Singles,
    actions: Ints,
    work: Doubles,
    heights: Singles,
) -> None:
    """Write each rule's activation to the row owners[gene], negated unless an action of it won."""
    for rule in program.rules[: program.first_rules[1]]:
        term, row = program.terms[rule["term"]], heights[owners[rule["part"]]]
        for sample in range(len(row)):
            height = activation(program.clauses, rule, samples, sample, work)
            won = actions[term["actuator"], sample] == term["code"] or row[sample] > 0
            row[sample] = height if won else -height
