"""Which parts are "expected to be reachable", by the paper's sampling."""

import numpy as np

from glassbot.controllers.automaton import genome as codes
from glassbot.controllers.automaton.comparing import bounds, holds
from glassbot.controllers.automaton.genome import (
    CONSTANT,
    AutomatonGenomes,
    Genome,
    condition_start,
    member_of,
    part_of,
)
from glassbot.core.arrays import Bools, Doubles, Record, Records, Singles
from glassbot.core.jit import jitable, kernel


def reachable(
    genomes: AutomatonGenomes, inputs: Records, samples: Singles, thresholds: Doubles
) -> Bools:
    reached = np.zeros(genomes.ages.shape, np.bool_)
    stack = np.empty((genomes.nodes.shape[1] // 2, samples.shape[1]), np.bool_)
    _mark_all(genomes, inputs, samples, thresholds, stack, reached)
    return reached


@kernel
def _mark_all(
    genomes: AutomatonGenomes,
    inputs: Records,
    samples: Singles,
    thresholds: Doubles,
    stack: Bools,
    reached: Bools,
) -> None:
    for member in range(len(reached)):
        genome, marks = member_of(genomes, member), reached[member]
        marks[0] = growing = genome.ages[0] > 0
        while growing:
            growing = False
            for number in range(genome.transition_count[0]):
                transition, part = genome.transitions[number], part_of(genome, number)
                if marks[part] or not marks[transition["source"]]:
                    continue
                # A transition's own condition has no say in whether it is reachable.
                marks[part] = True
                if not marks[transition["target"]]:
                    share = _share_satisfied(genome, number, inputs, samples, stack)
                    if share >= thresholds[member, part]:
                        marks[transition["target"]] = growing = True


@jitable
def _share_satisfied(
    genome: Genome, transition: int, inputs: Records, samples: Singles, stack: Bools
) -> float:
    depth = 0
    for place in range(condition_start(genome, transition), genome.transitions[transition]["end"]):
        node = genome.nodes[place]
        if node["code"] >= codes.AND:
            depth -= 1
            _combine(node["code"] == codes.AND, stack[depth - 1], stack[depth])
        else:
            _evaluate(node, inputs, samples, stack[depth])
            depth += 1
    satisfied = 0
    for sample in range(stack.shape[1]):
        satisfied += stack[0, sample]
    return float(satisfied / stack.shape[1])


@jitable
def _combine(is_and: bool, left: Bools, right: Bools) -> None:
    for sample in range(len(left)):
        left[sample] = left[sample] & right[sample] if is_and else left[sample] | right[sample]


@jitable
def _evaluate(node: Record, inputs: Records, samples: Singles, results: Bools) -> None:
    code, constant, with_constant = node["code"], node["constant"], node["right"] == CONSTANT
    if code >= codes.FALSE:
        for sample in range(len(results)):
            results[sample] = code == codes.TRUE
        return
    low, high, either = bounds(node, inputs)
    left, right = samples[node["left"]], samples[node["right"]]
    for sample in range(len(results)):
        difference = left[sample] - (constant if with_constant else right[sample])
        results[sample] = holds(difference, low, high, either) != (code == codes.UNKNOWN)
