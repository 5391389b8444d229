"""Names for kinds, worlds and searches, whose code is imported on first use."""

from collections.abc import Iterator
from pkgutil import resolve_name
from typing import Generic, TypeVar, cast

from glassbot.core.errors import InputError, unknown_name

Member = TypeVar("Member")


class Registry(Generic[Member]):
    def __init__(self, what: str) -> None:
        self.what = what
        self.summaries: dict[str, str] = {}
        self._members: dict[str, Member | str] = {}

    def register(self, name: str, member: Member | str, summary: str) -> None:
        """Add a member, or its address as "module:name"."""
        self._members[name] = member
        self.summaries[name] = summary

    def spelling(self, name: str) -> str:
        """The registered name that matches `name` in any letter case."""
        for registered in self:
            if registered.casefold() == name.casefold():
                return registered
        raise InputError(unknown_name(self.what, name, self))

    def __getitem__(self, name: str) -> Member:
        member = self._members[self.spelling(name)]
        return cast(Member, resolve_name(member)) if isinstance(member, str) else member

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)
