"""Numbers and names as a page prints them."""

from collections.abc import Mapping

from glassbot.runs.result import counted as counted


def figure(value: float) -> str:
    """Three decimals as on the terminal, and fewer for large numbers."""
    decimals = 3 if abs(value) < 10 else 2 if abs(value) < 1000 else 0
    return f"{value:z,.{decimals}f}".replace("-", "−")


def words(name: str) -> str:
    return name.replace("_", " ")


def sizes(size: Mapping[str, int]) -> str:
    return ", ".join(counted(count, name) for name, count in size.items())
