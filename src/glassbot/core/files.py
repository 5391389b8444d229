"""Reading users' text files."""

from pathlib import Path

from glassbot.core import limits
from glassbot.core.errors import InputError


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8") as file:
            text = file.read(limits.FILE_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", str(path)) from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text. Save it as UTF-8.", str(path)) from None
    return checked_text(text, str(path))


def checked_text(text: str, source: str | None = None) -> str:
    if len(text) > limits.FILE_CHARACTERS:
        raise InputError(
            f"the text is over the limit of {limits.FILE_CHARACTERS:,} characters.", source
        )
    return text.removeprefix("\N{BYTE ORDER MARK}")
