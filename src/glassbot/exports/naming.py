"""Users' names as identifiers, and users' text as something that is safe to print."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count


class Scope:
    """Hands out identifiers that differ from each other and from the reserved ones."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)

    def claim(self, wish: str) -> str:
        numbered = (f"{wish}_{number}" if number > 1 else wish for number in count(1))
        name = next(name for name in numbered if name not in self._taken)
        self._taken.add(name)
        return name


def in_ascii(name: str) -> str:
    """Without accents, and with other foreign letters as their code points."""
    letters = [c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)]
    return "".join(c if c.isascii() else f"u{ord(c):04x}" for c in letters)


def snake_case(name: str) -> str:
    """Lower-case words that start with a letter: `TurnLeft` gives `turn_left`, `2nd` `n2nd`."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", in_ascii(name)).lower())
    joined = "_".join(words)
    return joined if joined[:1].isalpha() else f"n{joined}"


def printable(text: str) -> str:
    """With escapes in place of line breaks, control characters and the like."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
