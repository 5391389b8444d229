"""A controller as the templates need it."""

import re
from typing import NamedTuple

from markupsafe import Markup

from glassbot.controllers.controller import Controller
from glassbot.core.errors import InputError
from glassbot.exports.diagram import Ages, to_svg


class Shown(NamedTuple):
    controller: Controller
    parts: list[list[str]]
    """The lines of each state or rule, unwrapped, since the browser wraps them."""
    diagram: str
    """SVG markup, or a sentence that says why there is none."""


def shown(controller: Controller, ages: Ages | None = None) -> Shown:
    unwrapped = re.sub(r"\n +(?=(?:and|or|then) )", " ", controller.body)
    parts = [part.split("\n") for part in re.split(r"\n(?! )", unwrapped) if part]
    try:
        return Shown(controller, parts, Markup(to_svg(controller, ages)))
    except InputError as error:
        return Shown(controller, parts, f"Not drawn: {error}")
