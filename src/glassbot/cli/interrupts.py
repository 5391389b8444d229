"""Ending after Ctrl-C."""

import gc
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
        # At its exit, Python would spend a while on collecting Numba's objects.
        gc.freeze()
        raise typer.Exit(_STATUS) from None
