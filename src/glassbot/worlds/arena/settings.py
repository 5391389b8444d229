"""What a user may set in the arena worlds. The defaults are the swarm paper's."""

from pydantic import Field

from glassbot.core import limits
from glassbot.core.settings import Settings


class ArenaSettings(Settings):
    robots: int = Field(26, ge=1, le=limits.ROBOTS)
    """The number of robots in the swarm."""
    width: float = Field(1440.0, gt=0, le=limits.FIELD_MM)
    """The field's extent in x, in mm."""
    height: float = Field(980.0, gt=0, le=limits.FIELD_MM)
    """The field's extent in y, in mm."""
    # A smaller robot could step through a wall.
    robot_diameter: float = Field(26.0, ge=5, le=limits.FIELD_MM)
    """In mm."""
    cycles: int = Field(10_000, ge=1, le=limits.CYCLES)
    """The length of a scoring episode."""


class GateSettings(ArenaSettings):
    gate_width: float = Field(190.0, gt=0)
    """The gap in the middle of the dividing wall, in mm."""
