"""`list` and `show`. They import nothing heavy, so that they answer at once."""

from glassbot.runs.presets import preset_path, preset_summaries
from glassbot.worlds import WORLDS


def list_names() -> dict[str, dict[str, str]]:
    """The presets and the worlds, each by name with a line about it."""
    return {"presets": preset_summaries(), "worlds": dict(WORLDS.summaries)}


def show(preset: str) -> str:
    """A preset's commented TOML, to start an experiment file from."""
    return preset_path(preset).read_text(encoding="utf-8")
