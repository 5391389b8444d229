"""The only place that calls Numba's decorators.

Compiled code allocates nothing, holds no lock, and uses no fast-math flag, so that its results are
the same on every CPU.
"""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Without reference counts (_nrt), passing a tuple of arrays costs nothing.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SOURCE_ROOT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(r"^from (glassbot[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_jitable: set[Callable[..., Any]] = set()


def jitable(function: Function) -> Function:
    """Let kernels call `function`, which is inlined into them. From Python it stays Python."""
    register_jitable(forceinline=True, **_OPTIONS)(function)
    _jitable.add(function)
    return function


def is_jitable(function: object) -> bool:
    return function in _jitable


def kernel(function: Function) -> Function:
    """Compile `function` on its first call from Python, and keep the result on disk.

    It may close over jitable functions, and is then kept once for each choice of them.
    """
    source = cast(FunctionType, function)
    parts = [source, *(cell.cell_contents for cell in source.__closure__ or ())]
    # Numba checks only the kernel's own file for changes. It names the cache file after the
    # function, so a name that covers every source can never lead to stale code.
    named = FunctionType(source.__code__, source.__globals__, closure=source.__closure__)
    named.__doc__ = source.__doc__
    named.__qualname__ = f"{source.__name__}_{_digest(parts)}"
    return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(named))


@contextmanager
def watch_compilation(notify: Callable[[bool], None]) -> Iterator[None]:
    """Call `notify` with True when compiling starts, and with False when it ends."""

    class Listener(event.Listener):  # type: ignore[misc]
        depth = 0

        def on_start(self, _: object) -> None:
            self.depth += 1
            notify(True)

        def on_end(self, _: object) -> None:
            self.depth -= 1
            notify(self.depth > 0)

    with event.install_listener("numba:compile", Listener()):
        yield


def _digest(functions: list[FunctionType]) -> str:
    config = numba.config
    digest = hashlib.sha256(repr((config.BOUNDSCHECK, config.CPU_NAME)).encode())
    files: dict[Path, bytes] = {}
    for function in functions:
        digest.update(f"{function.__module__}.{function.__qualname__}".encode())
        _collect_sources(Path(function.__code__.co_filename), files)
    digest.update(b"".join(files.values()))
    return digest.hexdigest()[:12]


def _collect_sources(path: Path, files: dict[Path, bytes]) -> None:
    if path not in files:
        files[path], imported = _read_source(path)
        for other in imported:
            _collect_sources(other, files)


@cache
def _read_source(path: Path) -> tuple[bytes, list[Path]]:
    """A source file's hash, and the files of this package that it imports."""
    text = path.read_text(encoding="utf-8")
    candidates = []
    for module, names in _OWN_IMPORT.findall(text):
        base = _SOURCE_ROOT.joinpath(*module.split("."))
        candidates += [base.with_suffix(".py"), base / "__init__.py"]
        candidates += [base / f"{name}.py" for name in re.findall(r"\w+", names)]
    return hashlib.sha256(text.encode()).digest(), [file for file in candidates if file.is_file()]
