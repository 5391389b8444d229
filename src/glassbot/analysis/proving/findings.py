"""What `verify` gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from glassbot.controllers.automaton.language import write_commands
from glassbot.controllers.controller import Decision
from glassbot.core.interface import Command
from glassbot.core.numbers import show

Status = Literal["holds", "fails", "unknown", "note"]
Check = Literal["traps", "never", "same_as", "dead", "uncovered"]


class Step(NamedTuple):
    """One decision of a replay."""

    readings: dict[str, float | None]
    decisions: tuple[Decision, ...]
    """The controller's, and after it that of any controller that it is compared with."""

    def __str__(self) -> str:
        readings = ", ".join(
            f"{name} unknown" if value is None else f"{name} = {show(value)}"
            for name, value in self.readings.items()
        )
        own, *others = map(_write_decision, self.decisions)
        against = "".join(f" (the other: {other})" for other in others if other != own)
        return f"{readings or 'any readings'} -> {own}{against}"

    def to_dict(self) -> dict[str, Any]:
        decisions = zip(("decision", "other"), map(_write_decision, self.decisions), strict=False)
        return {"readings": self.readings, **dict(decisions)}


@dataclass(frozen=True)
class Finding:
    check: Check
    status: Status
    sentence: str
    steps: Sequence[Step] = ()
    """The readings that show it, from a fresh start, with what the real controller decided."""

    def __str__(self) -> str:
        steps = (f"{'':9}{number}. {step}" for number, step in enumerate(self.steps, start=1))
        return "\n".join([f"{self.status:9}{self.sentence}", *steps])

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "steps": [step.to_dict() for step in self.steps]}


@dataclass(frozen=True, repr=False)
class Verification:
    findings: list[Finding]

    @property
    def status(self) -> Status:
        """The worst of its findings'. Notes do not count."""
        found = {finding.status for finding in self.findings}
        return "fails" if "fails" in found else "unknown" if "unknown" in found else "holds"

    @property
    def ok(self) -> bool:
        return self.status == "holds"

    def __bool__(self) -> bool:
        """So that `assert verify(...)` can fail."""
        return self.ok

    def to_dict(self) -> dict[str, Any]:
        findings = [finding.to_dict() for finding in self.findings]
        return {"ok": self.ok, "status": self.status, "findings": findings}

    def __repr__(self) -> str:
        return "\n".join(map(str, self.findings))


def commands_of(decision: Decision) -> tuple[Command | None, ...]:
    return (decision,) if decision is None or isinstance(decision, Command) else decision


def _write_decision(decision: Decision) -> str:
    return write_commands(tuple(filter(None, commands_of(decision))))
