"""One client's datagrams to and from the server."""

import select
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socket import socket

from glassbot.core.errors import GlassbotError

Address = tuple[str, int]

# Seconds. The server itself waits at most 1.25 s for a slow client.
PATIENCE = 4.0
_LONGEST_MESSAGE = 8192
_SECONDS_BETWEEN_GREETINGS = 0.1
_HAS_TRAINER = "(error already_have_offline_coach)"
_REFUSALS = {
    "(error no_more_player_or_goalie_or_illegal_client_version)": (
        "the server is full, or older than release 19. It never frees a shirt number, "
        "so restart it."
    ),
    "(error no_more_team)": "the server is full: it has two other teams. Restart it.",
    _HAS_TRAINER: "the server already has a trainer, and takes only one.",
}


class Link:
    def __init__(self, channel: socket) -> None:
        self.channel = channel
        channel.settimeout(PATIENCE)

    @contextmanager
    def joined(self, greeting: str, address: Address, farewell: str) -> Iterator[str]:
        """Join the server for a while. Gives its first reply."""
        deadline = time.monotonic() + PATIENCE
        datagram, own_port = self._greet(greeting, address)
        # The server takes up to 1.25 s to notice that its last trainer has gone.
        while datagram.startswith(_HAS_TRAINER.encode()) and time.monotonic() < deadline:
            time.sleep(_SECONDS_BETWEEN_GREETINGS)
            datagram, own_port = self._greet(greeting, address)
        reply = _unpacked(datagram)
        # The server opens a port for each client, and answers from that.
        self.channel.connect(own_port)
        try:
            yield reply
        finally:
            with suppress(GlassbotError):
                self.send(farewell)

    def _greet(self, greeting: str, address: Address) -> tuple[bytes, Address]:
        try:
            self.channel.sendto(_packed(greeting), address)
            return self.channel.recvfrom(_LONGEST_MESSAGE)
        except OSError as error:
            raise GlassbotError(
                f"no rcssserver answers at {address[0]}:{address[1]} ({error.strerror or error})."
            ) from None

    def send(self, message: str) -> None:
        try:
            self.channel.send(_packed(message))
        except OSError as error:
            raise _lost(error) from None

    def until(self, opening: str) -> list[str]:
        """The next messages, up to and with the first that starts with `opening`."""
        deadline, messages = time.monotonic() + PATIENCE, [self._receive()]
        while not messages[-1].startswith(opening):
            if time.monotonic() > deadline:
                raise GlassbotError(f"the server keeps talking, but does not send {opening!r}.")
            messages.append(self._receive())
        return messages

    def ask(self, command: str) -> str:
        """Give a trainer's command, and wait until it is carried out."""
        self.skip_backlog()
        self.send(command)
        return self.until("(ok ")[-1]

    def skip_backlog(self) -> None:
        deadline = time.monotonic() + PATIENCE
        while select.select([self.channel], [], [], 0)[0] and time.monotonic() < deadline:
            self._receive()

    def _receive(self) -> str:
        try:
            return _unpacked(self.channel.recv(_LONGEST_MESSAGE))
        except OSError as error:
            raise _lost(error) from None


def _packed(message: str) -> bytes:
    return message.encode("ascii") + b"\0"


def _unpacked(datagram: bytes) -> str:
    message = datagram.decode("ascii", "replace").rstrip("\0\n")
    if message.startswith("(error"):
        raise GlassbotError(_REFUSALS.get(message, f"the server answered {message[:80]!r}."))
    return message


def _lost(error: OSError) -> GlassbotError:
    if isinstance(error, TimeoutError):
        return GlassbotError(f"the server has been silent for {PATIENCE:g} s.")
    return GlassbotError(f"the server has gone ({error.strerror}).")
