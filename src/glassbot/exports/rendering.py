"""Filling the templates, and laying out the expressions that go into them."""

import re
import textwrap
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from glassbot.controllers.junctions import Junction
from glassbot.core.numbers import show

_GLUE = "\N{NO-BREAK SPACE}"
_WIDTH = 100


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.j2").render(values)


def unbroken(code: str) -> str:
    """A piece of an expression that `flow` keeps on one line."""
    return code.replace(" ", _GLUE)


def infix(
    condition: Any, atom: Callable[[Any], str], operators: Mapping[str, str], bracketed: set[str]
) -> str:
    """A condition with the target's operators. `bracketed` words get parentheses when inside."""
    if not isinstance(condition, Junction):
        return unbroken(atom(condition))
    operands = []
    for item in condition.operands:
        code = infix(item, atom, operators, bracketed)
        operands.append(f"({code})" if getattr(item, "word", None) in bracketed else code)
    return f" {operators[condition.word]}{_GLUE}".join(operands)


def flow(code: str, column: int) -> str:
    """An expression that starts at `column`, broken into lines that start there too."""
    lines = textwrap.wrap(
        code, _WIDTH - column - len(") {"), break_long_words=False, break_on_hyphens=False
    )
    return f"\n{' ' * column}".join(lines).replace(_GLUE, " ")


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
