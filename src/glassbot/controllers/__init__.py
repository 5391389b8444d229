"""Controller kinds. Each one that is registered here joins the contract tests."""

from typing import TYPE_CHECKING, Any

from glassbot.core.registry import Registry

if TYPE_CHECKING:
    from glassbot.core.kind import Kind

KINDS: "Registry[type[Kind[Any, Any]]]" = Registry("controller kind")
KINDS.register("automaton", "glassbot.controllers.automaton.kind:AutomatonKind", "A state machine.")
KINDS.register("fuzzy", "glassbot.controllers.fuzzy.kind:FuzzyKind", "Fuzzy if-then rules.")
