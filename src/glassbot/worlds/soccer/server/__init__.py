"""The real rcssserver as a world."""

from glassbot.worlds.soccer.server.world import connect

__all__ = ["connect"]
