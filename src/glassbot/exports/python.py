"""A Python module that needs only the standard library."""

import json

import numpy as np

from glassbot.controllers.automaton.tree import Atom, Condition, Presence
from glassbot.controllers.fuzzy.tree import Clause, Premise
from glassbot.core.errors import InputError
from glassbot.core.interface import Command
from glassbot.core.numbers import show
from glassbot.exports.naming import Scope, snake_case
from glassbot.exports.outline import Outline
from glassbot.exports.rendering import Group, call, infix, render

# Python's parser allows 200 open brackets, and the template opens a few itself.
_DEEPEST_CALL = 190


def to_python(outline: Outline) -> dict[str, str]:
    return {".py": render("controller.py", outline=outline, py=PythonWriter(outline))}


class PythonWriter:
    """The literals and expressions of the template."""

    def __init__(self, outline: Outline) -> None:
        self.interface = outline.controller.interface
        parts = outline.controller.tree.states if outline.is_automaton else outline.actions
        scope = Scope()
        self.functions = {part.name: scope.claim(snake_case(part.name)) for part in parts}

    @staticmethod
    def docstring(line: str) -> str:
        return line.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')

    @staticmethod
    def text(name: str) -> str:
        return json.dumps(name, ensure_ascii=False) if name.isprintable() else ascii(name)

    @staticmethod
    def single(value: float) -> str:
        return show(value) if float(np.float32(value)) == value else f"_single({show(value)})"

    def decision(self, given: tuple[Command, ...]) -> str:
        commands = ["None"] * len(self.interface.actuators)
        for action, value in given:
            actuator, _ = self.interface.action_places[action]
            commands[actuator] = f"Command({self.text(action)}, {value!r})"
        return commands[0] if len(commands) == 1 else f"({', '.join(commands)})"

    def condition(self, condition: Condition) -> Group | str:
        return infix(condition, self._atom, {"and": "and", "or": "or"}, bracketed={"or"})

    def premise(self, premise: Premise, depth: int = 0) -> Group | str:
        if depth > _DEEPEST_CALL:
            raise InputError("a rule's parentheses nest too deeply for Python.")
        if isinstance(premise, Clause):
            function = "_is_not" if premise.negated else "_is"
            return f"{function}(r, {self.text(premise.input)}, {self.text(premise.set)})"
        operands = [self.premise(item, depth + 1) for item in premise.operands]
        return call("min" if premise.word == "and" else "max", operands)

    def _atom(self, atom: Atom) -> str:
        if isinstance(atom, bool):
            return str(atom)
        left = f"r[{self.text(atom.input)}]"
        if isinstance(atom, Presence):
            return f"{'not ' * atom.known}math.isnan({left})"
        operand = atom.operand
        right = f"r[{self.text(operand)}]" if isinstance(operand, str) else self.single(operand)
        step = self.single(self.interface.input(atom.input).step)
        # Unlike `!=`, these are false for NaN.
        by_distance = {"~": f"<= {step}", "!~": f"> {step}", "!=": "> 0"}
        if atom.operator in by_distance:
            return f"_distance({left}, {right}) {by_distance[atom.operator]}"
        return f"{left} {'==' if atom.operator == '=' else atom.operator} {right}"
