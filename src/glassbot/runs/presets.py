"""The experiment files that come with the package."""

from pathlib import Path

from glassbot.core.errors import InputError, unknown_name

_FOLDER = Path(__file__).parents[1] / "presets"


def preset_summaries() -> dict[str, str]:
    """Each preset's first line, which is a comment."""
    texts = {path.stem: path.read_text(encoding="utf-8") for path in _FOLDER.glob("*.toml")}
    return {name: texts[name].partition("\n")[0].lstrip("# ") for name in sorted(texts)}


def preset_path(name: str) -> Path:
    if name.casefold() not in preset_summaries():
        raise InputError(unknown_name("preset", name, preset_summaries()))
    return _FOLDER / f"{name.casefold()}.toml"


def is_file_name(name: str) -> bool:
    """Whether a user who gave a name or a file meant the file."""
    path = Path(name)
    return path.suffix.lower() == ".toml" or len(path.parts) > 1
