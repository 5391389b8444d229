"""The automaton as a controller kind."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from glassbot.controllers.automaton import coding, crossing, deciding, mutation, program, reach
from glassbot.controllers.automaton.drawing import random_automaton
from glassbot.controllers.automaton.editor import AutomatonEditor
from glassbot.controllers.automaton.genome import (
    FALSE,
    AutomatonGenomes,
    allocate,
    member_of,
)
from glassbot.controllers.automaton.knobs import AutomatonKnobs
from glassbot.controllers.automaton.language import AutomatonLanguage
from glassbot.controllers.automaton.prune import prune
from glassbot.controllers.automaton.settings import DISTRIBUTIONS, AutomatonSettings
from glassbot.controllers.automaton.syntactic import AutomatonCaps
from glassbot.controllers.automaton.tree import Automaton
from glassbot.controllers.tables import InterfaceTables, tabulate
from glassbot.core.arrays import Array, Bools, Doubles, Ints, Singles
from glassbot.core.kind import Kind, Mutations, Rest
from glassbot.core.random import Key, generator


class AutomatonKind(Kind[Automaton, AutomatonGenomes]):
    name = "automaton"
    language = AutomatonLanguage()
    Settings = AutomatonSettings
    Editor = AutomatonEditor
    Knobs = AutomatonKnobs
    decide = staticmethod(deciding.decide)

    @cached_property
    def tables(self) -> InterfaceTables:
        return tabulate(self.interface)

    @cached_property
    def variation(self) -> mutation.AutomatonVariation:
        idle = np.zeros(self.tables.actions.shape, np.bool_)
        for row, actuator in zip(idle, self.interface.actuators, strict=True):
            row[: len(actuator.actions)] = [action.continues for action in actuator.actions]
            row[-1] = actuator.none_continues
        odds = np.array(DISTRIBUTIONS[self.settings.mutations]).cumsum()
        return mutation.AutomatonVariation(self.tables, idle, self._caps, odds)

    @property
    def _caps(self) -> AutomatonCaps:
        settings = self.settings
        return AutomatonCaps(
            settings.max_states, settings.max_transitions, settings.max_comparisons
        )

    def encode(self, trees: Sequence[Automaton]) -> AutomatonGenomes:
        needs = [(len(tree.states), len(tree.transitions), len(tree.atoms)) for tree in trees]
        capacities = np.max([self._caps, *needs], axis=0).tolist()
        genomes = allocate(len(trees), len(self.interface.actuators), *capacities)
        for member, tree in enumerate(trees):
            coding.encode(tree, self.interface, member_of(genomes, member))
        return genomes

    def decode(self, genomes: AutomatonGenomes, member: int) -> Automaton:
        return coding.decode(member_of(genomes, member), self.interface)

    def prune(self, tree: Automaton) -> Automaton:
        return prune(tree, self.interface)

    def express(self, genomes: AutomatonGenomes) -> program.AutomatonProgram:
        return program.express(genomes, self.tables)

    def new_memory(self, program: Any, agents: int) -> Array:
        return deciding.new_memory(agents)

    def activity(self, tree: Automaton, memory: Array, readings: Singles, actions: Ints) -> Singles:
        return np.asarray(np.arange(len(tree.states))[:, None] == memory[deciding.STATES], "f4")

    def random(self, count: int, key: Key) -> AutomatonGenomes:
        random = generator(key)
        return self.encode(
            [random_automaton(self.interface, self._caps, random) for _ in range(count)]
        )

    def cross(
        self, genomes: AutomatonGenomes, mates: Ints, key: Key
    ) -> tuple[AutomatonGenomes, Bools]:
        children = crossing.cross(genomes, mates, self._caps, key)
        return children, np.zeros(children.ages.shape, np.bool_)

    def founders(self, count: int, key: Key) -> AutomatonGenomes:
        """Empty automata, as in the paper."""
        return allocate(count, len(self.interface.actuators), *self._caps)

    def mutate(
        self, genomes: AutomatonGenomes, chosen: Bools, mutability: Doubles, key: Key
    ) -> Mutations:
        return mutation.mutate(genomes, self.variation, chosen, mutability, key)

    def reachable(self, genomes: AutomatonGenomes, samples: Singles, thresholds: Doubles) -> Bools:
        return reach.reachable(genomes, self.tables.inputs, samples, thresholds)

    def rest(self, genomes: AutomatonGenomes) -> Rest:
        actuators = np.arange(len(self.interface.actuators))
        states = self.tables.actions["rests"][actuators, genomes.actions].all(axis=2)
        transitions = np.take_along_axis(states, genomes.transitions["target"], axis=1)
        exists = genomes.ages > 0
        return Rest(
            exists & np.hstack([states, np.zeros_like(transitions)]),
            exists & np.hstack([np.zeros_like(states), transitions]),
        )

    def sizes(self, genomes: AutomatonGenomes) -> dict[str, Array]:
        slots = genomes.actions.shape[1]
        lengths = (genomes.transitions["end"] * (genomes.ages[:, slots:] > 0)).max(
            axis=1, initial=0
        )
        nodes = genomes.nodes["code"][:, : lengths.max()]
        comparisons = (nodes < FALSE) & (np.arange(nodes.shape[1]) < lengths[:, None])
        return {
            "states": np.count_nonzero(genomes.ages[:, :slots], axis=1),
            "transitions": genomes.transition_count[:, 0].copy(),
            "comparisons": comparisons.sum(axis=1),
        }

    def extras(self, genomes: AutomatonGenomes, member: int) -> dict[str, Any]:
        genome = member_of(genomes, member)
        slots = coding.live_slots(genome)
        as_written = np.argsort(
            genome.transitions["source"][: genome.transition_count[0]], kind="stable"
        )
        return {
            "state_ages": genome.ages[slots].tolist(),
            "transition_ages": genome.ages[len(genome.actions) + as_written].tolist(),
        }
