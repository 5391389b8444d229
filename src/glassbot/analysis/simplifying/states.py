"""The automaton with the fewest states, by Moore's refinement with formulas for an alphabet."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace

from glassbot.analysis.logic.behaviour import AutomatonBehaviour
from glassbot.analysis.logic.formulas import Formula
from glassbot.analysis.simplifying.transitions import Transitions, simplify_transitions, size
from glassbot.controllers.automaton.tree import Automaton


def simplify_automaton(behaviour: AutomatonBehaviour) -> Automaton:
    """Of states that behave alike, the earliest gives its name and its place."""
    partition = _Partition(behaviour)
    blocks: dict[int, list[str]] = defaultdict(list)
    for name in partition.needed():
        blocks[partition.blocks[name]].append(name)
    names = {name: members[0] for members in blocks.values() for name in members}
    first, states = next(iter(names)), []

    def renamed(name: str) -> Transitions:
        # A transition to a state that is never entered is never taken.
        live = (item for item in behaviour.states[name].transitions if item.target in names)
        return tuple(replace(item, target=names[item.target]) for item in live)

    for members in blocks.values():
        transitions = min(map(renamed, members), key=size)
        transitions = simplify_transitions(transitions, first, behaviour.meaning)
        states.append(replace(behaviour.states[members[0]], transitions=transitions))
    return Automaton(tuple(states))


class _Partition:
    """The reachable states, in blocks within which no sequence of readings tells them apart."""

    def __init__(self, behaviour: AutomatonBehaviour) -> None:
        self.behaviour, self.logic = behaviour, behaviour.logic
        self.moves: dict[str, dict[str, Formula]] = {}
        self.sources: dict[str, list[str]] = defaultdict(list)
        self._explore()
        self.blocks: dict[str, int] = {}
        self.members: list[dict[str, None]] = []
        alike = defaultdict(list)
        for name in self.moves:
            alike[behaviour.states[name].commands].append(name)
        for group in alike.values():
            self._open_block(group)
        doubtful = list(self.moves)
        while doubtful:
            moved = self._refine(doubtful)
            doubtful = list(dict.fromkeys(item for name in moved for item in self.sources[name]))

    def needed(self) -> list[str]:
        """In their order, but for a first state that another can stand in for.

        If the first state is never entered, then its command is never issued.
        """
        start, *others = (name for name in self.behaviour.states if name in self.moves)
        if not self.sources[start]:
            for name in others:
                if self._targets(name) == self._targets(start) and (
                    self._signature(name) == self._signature(start)
                ):
                    return [name, *(other for other in others if other != name)]
        return [start, *others]

    def _explore(self) -> None:
        pending = [self.behaviour.start]
        while pending:
            if (name := pending.pop()) not in self.moves:
                moves = self.behaviour.moves(name).items()
                self.moves[name] = {key: move for key, move in moves if self.logic.possible(move)}
                for target in self.moves[name]:
                    self.sources[target].append(name)
                    pending.append(target)

    def _refine(self, doubtful: list[str]) -> list[str]:
        """Split off the doubtful states that differ from the rest of their block."""
        by_block: dict[int, dict[str, None]] = defaultdict(dict)
        for name in doubtful:
            by_block[self.blocks[name]][name] = None
        leaving: list[list[str]] = []
        for block, names in by_block.items():
            if len(self.members[block]) == 1:
                continue
            groups = defaultdict(list)
            for name in names:
                groups[self._signature(name)].append(name)
            settled = next((name for name in self.members[block] if name not in names), None)
            largest = max(groups, key=lambda signature: len(groups[signature]))
            groups.pop(largest if settled is None else self._signature(settled), None)
            leaving += groups.values()
        for group in leaving:
            for name in group:
                del self.members[self.blocks[name]][name]
            self._open_block(group)
        return [name for group in leaving for name in group]

    def _open_block(self, names: list[str]) -> None:
        self.blocks |= dict.fromkeys(names, len(self.members))
        self.members.append(dict.fromkeys(names))

    def _targets(self, name: str) -> set[int]:
        return {self.blocks[target] for target in self.moves[name]}

    def _signature(self, name: str) -> Hashable:
        """Equal for two states only if every reading takes them to the same block."""
        ways = defaultdict(list)
        for target, move in self.moves[name].items():
            ways[self.blocks[target]].append(move)
        return frozenset(
            (block, self.logic.representative(self.logic.any(*ways[block]))) for block in ways
        )
