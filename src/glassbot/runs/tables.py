"""CSV and JSON, as every stored file has them."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_json(values: dict[str, Any]) -> str:
    return json.dumps(values, indent=2, allow_nan=False) + "\n"


def csv_lines(columns: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """A cell is empty where its row has no such key."""
    names, writer = list(columns), csv.writer(_Echo(), lineterminator="\n")
    yield writer.writerow(map(_inert, names))
    for row in rows:
        yield writer.writerow([_inert(row.get(name)) for name in names])


class _Echo:
    """A CSV writer returns what its file's `write` does."""

    def write(self, line: str) -> str:
        return line


def _inert(cell: Any) -> Any:
    """Text on one line, which no spreadsheet takes for a formula."""
    if not isinstance(cell, str):
        return cell
    text = " ".join(cell.split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
