"""Evolve robot controllers that people can read, prove and ship."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glassbot.api.catalogue import list_names as list
    from glassbot.api.catalogue import show as show
    from glassbot.api.exporting import export as export
    from glassbot.api.loading import load as load
    from glassbot.api.loading import parse as parse
    from glassbot.api.reporting import report as report
    from glassbot.api.resuming import resume as resume
    from glassbot.api.running import evaluate as evaluate
    from glassbot.api.running import evolve as evolve
    from glassbot.api.simplifying import simplify as simplify
    from glassbot.api.studying import study as study
    from glassbot.api.verifying import verify as verify
    from glassbot.controllers.controller import Controller as Controller
    from glassbot.core.errors import GlassbotError as GlassbotError
    from glassbot.core.errors import InputError as InputError
    from glassbot.runs.result import Result as Result
    from glassbot.runs.study.result import Study as Study

# Each is imported on first use, since Numba alone takes longer to load than `--help` may.
_ADDRESSES = {
    "Controller": "controllers.controller:Controller",
    "GlassbotError": "core.errors:GlassbotError",
    "InputError": "core.errors:InputError",
    "Result": "runs.result:Result",
    "Study": "runs.study.result:Study",
    "evaluate": "api.running:evaluate",
    "evolve": "api.running:evolve",
    "export": "api.exporting:export",
    "list": "api.catalogue:list_names",
    "load": "api.loading:load",
    "parse": "api.loading:parse",
    "report": "api.reporting:report",
    "resume": "api.resuming:resume",
    "show": "api.catalogue:show",
    "simplify": "api.simplifying:simplify",
    "study": "api.studying:study",
    "verify": "api.verifying:verify",
}

if not TYPE_CHECKING:
    # Without `list`, which a star import must not put in place of the built-in.
    __all__ = [name for name in _ADDRESSES if name != "list"]

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return resolve_name("importlib.metadata:version")(__name__)
        if name not in _ADDRESSES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return resolve_name(f"{__name__}.{_ADDRESSES[name]}")

    def __dir__() -> list[str]:
        return sorted([*_ADDRESSES, "__version__"])
