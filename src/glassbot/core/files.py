"""Reading users' text files."""

from pathlib import Path

from glassbot.core import limits
from glassbot.core.errors import InputError


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limits.FILE_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", str(path)) from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text. Save it as UTF-8.", str(path)) from None
    if len(text) > limits.FILE_CHARACTERS:
        raise InputError(f"is over the limit of {limits.FILE_CHARACTERS:,} characters.", str(path))
    return text
