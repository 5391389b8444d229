"""Where work is done: in processes on this machine, or on a Dask cluster."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from glassbot.core.errors import GlassbotError


class Workers(Executor, ABC):
    """The work of a worker that dies is done again. Leaving a `with` block abandons all work."""

    @abstractmethod
    def cores(self) -> int:
        """How many calls can run at once, at this moment."""

    def __exit__(self, *_: object) -> None:
        self.shutdown(wait=False, cancel_futures=True)


class WorkersError(GlassbotError):
    """The fault lies with the workers, not with one call."""


LOST = "the connection to the scheduler was lost."


@contextmanager
def noticing_a_lost_scheduler() -> Iterator[None]:
    """Dask then cancels every call."""
    try:
        yield
    except CancelledError:
        raise WorkersError(LOST) from None
