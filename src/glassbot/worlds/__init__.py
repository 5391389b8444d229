"""Worlds. Each one that is registered here joins the contract tests."""

from typing import TYPE_CHECKING, Any

from glassbot.core.registry import Registry

if TYPE_CHECKING:
    from glassbot.core.world import World

WORLDS: "Registry[type[World[Any]]]" = Registry("world")
WORLDS.register(
    "avoid", "glassbot.worlds.arena.world:Avoid", "A swarm drives in an empty walled field."
)
WORLDS.register(
    "gate", "glassbot.worlds.arena.world:Gate", "A swarm passes a gap in a wall across its field."
)
WORLDS.register(
    "soccer", "glassbot.worlds.soccer.world:Soccer", "One player scores goals on a RoboCup pitch."
)
