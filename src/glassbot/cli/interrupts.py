"""Ending after Ctrl-C."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from glassbot.runs.stopping import is_still_busy

_STATUS = 130


@contextmanager
def ending_at_once() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interruption:
        print(f"Interrupted. {interruption}".strip(), file=sys.stderr, flush=True)
        if is_still_busy():
            os._exit(_STATUS)
        raise typer.Exit(_STATUS) from None
