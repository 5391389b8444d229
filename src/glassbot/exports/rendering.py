"""Filling the templates, and laying out the expressions that go into them."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from glassbot.controllers.junctions import Junction
from glassbot.core.numbers import show

# Leaves room for what closes a line of 100 columns.
_WIDTH = 96


class Group:
    """An expression that may be broken between its parts."""

    def __init__(
        self, opening: str, parts: "Sequence[Group | str]", separator: str, closing: str
    ) -> None:
        self.opening, self.parts, self.separator, self.closing = opening, parts, separator, closing
        self._line = opening + f"{separator} ".join(map(str, parts)) + closing

    def __str__(self) -> str:
        return self._line


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.j2").render(values)


def call(function: str, arguments: Sequence[Group | str]) -> Group:
    return Group(f"{function}(", arguments, ",", ")")


def infix(
    condition: Any, atom: Callable[[Any], str], operators: Mapping[str, str], bracketed: set[str]
) -> Group | str:
    """A condition with the target's operators. `bracketed` words get parentheses when inside."""

    def write(part: Any) -> Group | str:
        if not isinstance(part, Junction):
            return atom(part)
        opening, closing = (
            ("(", ")") if part is not condition and part.word in bracketed else ("", "")
        )
        return Group(
            opening, [write(item) for item in part.operands], f" {operators[part.word]}", closing
        )

    return write(condition)


def flow(code: Group | str, column: int) -> str:
    """An expression that starts at `column`. If it is too long, each part gets its own line."""
    if isinstance(code, str) or column + len(str(code)) <= _WIDTH:
        return str(code)
    column += len(code.opening)
    lines = [flow(part, column) for part in code.parts]
    return code.opening + f"{code.separator}\n{' ' * column}".join(lines) + code.closing


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("glassbot.exports"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(flow=flow, show=show)
    environment.tests["calling"] = lambda code, function: bool(re.search(rf"\b{function}\(", code))
    return environment
