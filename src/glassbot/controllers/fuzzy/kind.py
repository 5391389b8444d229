"""Fuzzy rules as a controller kind."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from glassbot.controllers.fuzzy import coding, inference, program, variation
from glassbot.controllers.fuzzy.editor import FuzzyEditor
from glassbot.controllers.fuzzy.genome import FuzzyGenomes, allocate
from glassbot.controllers.fuzzy.knobs import FuzzyKnobs
from glassbot.controllers.fuzzy.language import FuzzyLanguage
from glassbot.controllers.fuzzy.terms import Vocabulary
from glassbot.controllers.fuzzy.tree import Ruleset, without_repeats
from glassbot.core import limits
from glassbot.core.arrays import Array, Bools, Doubles, Ints, Records, Singles
from glassbot.core.errors import InputError
from glassbot.core.kind import Kind, Mutations, Rest
from glassbot.core.random import Key
from glassbot.core.settings import Settings


class FuzzySettings(Settings):
    max_genes: int = Field(64, ge=2, le=limits.RULES)
    """Splicing makes no chromosome longer than this."""
    max_initial_genes: int = Field(20, ge=2, le=limits.RULES)
    """A random chromosome has from 2 to this many genes."""


class FuzzyKind(Kind[Ruleset, FuzzyGenomes]):
    name = "fuzzy"
    language = FuzzyLanguage()
    Settings = FuzzySettings
    Editor = FuzzyEditor
    Knobs = FuzzyKnobs
    remembers = False
    decide = staticmethod(inference.decide)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.interface)

    def encode(self, trees: Sequence[Ruleset]) -> FuzzyGenomes:
        chromosomes = [coding.encode(tree, self.vocabulary) for tree in trees]
        genomes = allocate(len(trees), max([self.settings.max_genes, *map(len, chromosomes)]))
        for member, genes in enumerate(chromosomes):
            genomes.lengths[member] = len(genes)
            genomes.genes[member, : len(genes)] = genes
            genomes.ages[member, : len(genes)] = genes["is_consequent"]
        return genomes

    def decode(self, genomes: FuzzyGenomes, member: int) -> Ruleset:
        return coding.decode(_chromosome(genomes, member), self.vocabulary)

    def prune(self, tree: Ruleset) -> Ruleset:
        return without_repeats(tree)

    def express(self, genomes: FuzzyGenomes) -> program.FuzzyProgram:
        return program.express(genomes, self.vocabulary.terms, len(self.interface.inputs))

    def new_memory(self, program: Any, agents: int) -> Array:
        return inference.new_workspace(program, agents)

    def activity(self, tree: Ruleset, memory: Array, readings: Singles, actions: Ints) -> Singles:
        genomes = self.encode([tree])
        rules, heights = self.express(genomes), np.zeros((len(tree.rules), len(memory.T)), "f4")
        owners = np.zeros(genomes.ages.shape[1], np.int32)
        for number, places in enumerate(coding.rule_genes(_chromosome(genomes, 0)).values()):
            owners[places] = number
        inference.measure_firing(
            rules, owners, readings, actions, self.new_memory(rules, 1), heights
        )
        return heights

    def random(self, count: int, key: Key) -> FuzzyGenomes:
        if not self.interface.inputs:
            raise InputError("fuzzy rules need a world that has an input.")
        genomes = allocate(count, self.settings.max_genes)
        longest = min(self.settings.max_initial_genes, self.settings.max_genes)
        variation.draw_chromosomes(genomes, self.vocabulary.terms, longest, key)
        return genomes

    def cross(self, genomes: FuzzyGenomes, mates: Ints, key: Key) -> tuple[FuzzyGenomes, Bools]:
        children, cut = allocate(*genomes.ages.shape), np.zeros(genomes.ages.shape, np.bool_)
        variation.cut_and_splice(genomes, mates, self.settings.max_genes, key, children, cut)
        return children, cut

    def mutate(
        self, genomes: FuzzyGenomes, chosen: Bools, mutability: Doubles, key: Key
    ) -> Mutations:
        mutations = Mutations(*np.empty((2, len(chosen)), np.int32))
        variation.mutate(genomes, self.vocabulary.terms, chosen, mutability, key, mutations)
        return mutations

    def reachable(self, genomes: FuzzyGenomes, samples: Singles, thresholds: Doubles) -> Bools:
        rules, marks = self.express(genomes), np.zeros(genomes.ages.shape, np.bool_)
        inference.mark_firing(rules, samples, thresholds, self.new_memory(rules, 1), marks)
        return marks

    def rest(self, genomes: FuzzyGenomes) -> Rest:
        rests = genomes.ages > 0
        rests[rests] = self.vocabulary.terms.actions["rests"][genomes.genes["term"][rests]]
        return Rest(rests, rests)

    def sizes(self, genomes: FuzzyGenomes) -> dict[str, Array]:
        consequents = genomes.ages > 0
        before_a_consequent = np.logical_or.accumulate(consequents[:, ::-1], axis=1)[:, ::-1]
        return {
            "rules": (consequents[:, 1:] & ~consequents[:, :-1]).sum(axis=1),
            "clauses": (before_a_consequent & ~consequents).sum(axis=1),
        }

    def extras(self, genomes: FuzzyGenomes, member: int) -> dict[str, Any]:
        genes = _chromosome(genomes, member)
        rules = [places[0] for places in coding.rule_genes(genes).values()]
        return {
            "rule_ages": genomes.ages[member, rules].tolist(),
            "genes": [coding.describe(gene, self.vocabulary) for gene in genes],
        }


def _chromosome(genomes: FuzzyGenomes, member: int) -> Records:
    return genomes.genes[member, : genomes.lengths[member]]
