"""The chapter's operators: random chromosomes, cut and splice, and mutation."""

from glassbot.controllers.fuzzy.genome import UNUSED, FuzzyGenomes, holds_a_rule, rule_of
from glassbot.controllers.fuzzy.terms import FuzzyTerms
from glassbot.core.arrays import Bools, Doubles, Ints, Record, Records
from glassbot.core.jit import jitable, kernel
from glassbot.core.kind import NO_PART, Mutations, Outcome
from glassbot.core.random import Key, below, subkey, uniform

# The chapter gives no odds. These are the shares in its example chromosome, Figure 8.
_SHARE_OF_CONSEQUENTS = 1 / 3
_SHARE_NEGATED = 1 / 6

_VARIABLE, _SET, _CONNECTOR = range(3)


@kernel
def draw_chromosomes(genomes: FuzzyGenomes, terms: FuzzyTerms, longest: int, key: Key) -> None:
    """Each has 2 to `longest` genes, and its genes are drawn again until they hold a rule."""
    for member in range(len(genomes.lengths)):
        own_key = subkey(key, member)
        length = genomes.lengths[member] = 2 + below(own_key, 0, longest - 1)
        genes = genomes.genes[member, :length]
        while not holds_a_rule(genes):
            own_key = subkey(own_key, 1)
            for place in range(length):
                _draw_gene(genes[place], terms, subkey(own_key, place + 2))
                genomes.ages[member, place] = genes[place]["is_consequent"]


@jitable
def _draw_gene(gene: Record, terms: FuzzyTerms, key: Key) -> None:
    gene["is_consequent"] = uniform(key, 0) < _SHARE_OF_CONSEQUENTS
    starts = terms.action_variables if gene["is_consequent"] else terms.input_variables
    _draw_set(gene, starts, below(key, 1, len(starts) - 1), subkey(key, 2))
    gene["connector"] = UNUSED if gene["is_consequent"] else below(key, 3, 3)


@jitable
def _draw_set(gene: Record, starts: Ints, variable: int, key: Key) -> None:
    gene["term"] = starts[variable] + below(key, 0, starts[variable + 1] - starts[variable])
    gene["negated"] = not gene["is_consequent"] and uniform(key, 1) < _SHARE_NEGATED


@kernel
def mutate(
    genomes: FuzzyGenomes,
    terms: FuzzyTerms,
    chosen: Bools,
    mutability: Doubles,
    key: Key,
    mutations: Mutations,
) -> None:
    for member in range(len(chosen)):
        genes, own_key = genomes.genes[member, : genomes.lengths[member]], subkey(key, member)
        outcome, part = Outcome.NOTHING_TO_CHANGE, NO_PART
        if chosen[member] and len(genes):
            place = below(own_key, 0, len(genes))
            part = rule_of(genes, place)
            if part != NO_PART and uniform(own_key, 1) >= mutability[member, part]:
                outcome, part = Outcome.BLOCKED, NO_PART
            else:
                outcome = Outcome.SYNTACTIC if part == NO_PART else Outcome.SEMANTIC
                _change_gene(genes[place], terms, subkey(own_key, 2))
        mutations.outcomes[member], mutations.parts[member] = outcome.value, part


@jitable
def _change_gene(gene: Record, terms: FuzzyTerms, key: Key) -> None:
    if gene["is_consequent"]:
        _change_element(gene, below(key, 0, 2), terms.actions, terms.action_variables, key)
    else:
        _change_element(gene, below(key, 0, 3), terms.inputs, terms.input_variables, key)


@jitable
def _change_element(gene: Record, element: int, terms: Records, starts: Ints, key: Key) -> None:
    variable = int(terms[gene["term"]]["variable"])
    if element == _CONNECTOR:
        gene["connector"] = below(key, 1, 3)
    elif element == _SET:
        _draw_set(gene, starts, variable, subkey(key, 1))
    else:
        _change_variable(gene, terms, starts, subkey(key, 1))


@jitable
def _change_variable(gene: Record, terms: Records, starts: Ints, key: Key) -> None:
    """The set stays if the new variable has one of that name. Several have equal odds."""
    old, variable = terms[gene["term"]], below(key, 0, len(starts) - 1)
    same_word, matches = -1, 0
    for term in range(starts[variable], starts[variable + 1]):
        if terms[term]["word"] == old["word"]:
            matches += 1
            same_word = term if below(key, 1 + matches, matches) == 0 else same_word
    if same_word < 0:
        _draw_set(gene, starts, variable, subkey(key, 1))
    elif variable != old["variable"]:
        gene["term"] = same_word


@kernel
def cut_and_splice(
    genomes: FuzzyGenomes, mates: Ints, longest: int, key: Key, children: FuzzyGenomes, cut: Bools
) -> None:
    """A child loses what goes beyond `longest` genes. One with no rule is its parent instead."""
    for member in range(len(mates)):
        mate, length = int(mates[member]), int(genomes.lengths[member])
        head, tail_start = _cut_point(genomes, member, key), _cut_point(genomes, mate, key)
        tail = max(0, min(genomes.lengths[mate] - tail_start, longest - head))
        _copy(genomes, member, 0, head, children, member, 0)
        _copy(genomes, mate, tail_start, tail, children, member, head)
        genes = children.genes[member, : head + tail]
        if mate == member or not holds_a_rule(genes):
            _copy(genomes, member, 0, length, children, member, 0)
        elif tail and not (
            _after_consequent(genes, head) and _after_consequent(genomes.genes[mate], tail_start)
        ):
            rule = rule_of(genes, head)
            cut[member, rule] = rule != NO_PART


@jitable
def _cut_point(genomes: FuzzyGenomes, member: int, key: Key) -> int:
    """Between two genes."""
    length = int(genomes.lengths[member])
    return 1 + below(key, member, length - 1) if length else 0


@jitable
def _after_consequent(genes: Records, place: int) -> bool:
    return place == 0 or bool(genes[place - 1]["is_consequent"])


@jitable
def _copy(
    source: FuzzyGenomes,
    origin: int,
    start: int,
    count: int,
    target: FuzzyGenomes,
    member: int,
    at: int,
) -> None:
    """Make these genes the end of a member's chromosome."""
    for step in range(count):
        target.genes[member, at + step] = source.genes[origin, start + step]
        target.ages[member, at + step] = source.ages[origin, start + step]
    for place in range(at + count, target.lengths[member]):
        target.ages[member, place] = 0
    target.lengths[member] = at + count
