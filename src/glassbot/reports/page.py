"""Pages that stand alone. Their policy lets nothing load or run but their own style and script."""

import hashlib
from base64 import b64encode
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from glassbot.core.numbers import show
from glassbot.reports.wording import counted, figure, sizes, words

_STYLES = ("page.css", "replay.css")
_SCRIPTS = ("recording.js", "stage.js", "timeline.js", "player.js")

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(counted=counted, exact=show, figure=figure, sizes=sizes, words=words)


def render_page(template: str, **values: Any) -> str:
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return render(template, style=style, script=script, policy=policy, **values)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


@cache
def _joined(names: tuple[str, ...]) -> str:
    folder = files(__package__) / "templates"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
