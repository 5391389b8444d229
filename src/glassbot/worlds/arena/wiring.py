"""The Jasmine robot as exports see it. Tests hold this to what `motion` does."""

from glassbot.core.wiring import Pace, Wiring
from glassbot.worlds.arena.jasmine import CONES, FULL_READING, STRIDE, SWING, Cone


def _meaning(cone: Cone) -> str:
    side = "left" if cone.bearing <= 180 else "right"
    angle = min(cone.bearing, 360 - cone.bearing)
    aim = f"{angle:g} degrees to the {side}" if angle else "straight ahead"
    return (
        f"The nearest surface in a cone of {cone.opening:g} degrees, {aim}. "
        f"It falls linearly from {FULL_READING} at contact to 0 at {cone.range:g} mm."
    )


WIRING = Wiring(
    meanings={
        **{cone.name: _meaning(cone) for cone in CONES},
        "Stop": "Cancel what is left of the last command.",
        "TurnLeft": f"Turn left on the spot by this much, at most {SWING:g} degrees a cycle.",
        "TurnRight": f"Turn right on the spot by this much, at most {SWING:g} degrees a cycle.",
        "Move": f"Drive this far ahead, at most {STRIDE:g} mm a cycle.",
    },
    motions={
        "forward": "Millimetres to drive ahead in this cycle.",
        "turn": "Degrees to turn left in this cycle. Right is negative.",
    },
    paces={
        "Move": Pace(STRIDE, {"forward": 1}),
        "TurnLeft": Pace(SWING, {"turn": 1}),
        "TurnRight": Pace(SWING, {"turn": -1}),
    },
    continuing=("Idle",),
)
