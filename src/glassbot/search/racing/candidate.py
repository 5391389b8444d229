"""A controller under consideration, and what is known about it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from glassbot.controllers.syntax import parse_syntax
from glassbot.core.kind import Kind


@dataclass(eq=False)
class Candidate:
    tree: Any
    size: int
    ages: dict[Hashable, int] = field(default_factory=dict)
    """By part. One that is missing has the age 1."""
    niche: str = ""
    mean: float = 0
    """Its mean reward so far."""
    played: float = 0
    """In episodes."""
    allowed: bool | None = None
    """Whether it is proved to keep the safety rules, once that has been asked."""

    def add(self, reward: float, length: float) -> None:
        self.played += length
        self.mean += (reward - self.mean) * length / self.played

    def afresh(self) -> "Candidate":
        """With its rewards forgotten, for episodes that do not compare with the earlier ones."""
        return Candidate(self.tree, self.size, self.ages, self.niche, allowed=self.allowed)

    def to_json(self, kind: Kind[Any, Any]) -> dict[str, Any]:
        ages = [self.ages.get(part, 1) for part in kind.Editor.parts(self.tree)]
        return {**vars(self), "tree": kind.language.write(self.tree, kind.interface), "ages": ages}

    @classmethod
    def from_json(cls, values: dict[str, Any], kind: Kind[Any, Any]) -> "Candidate":
        _, body, _ = parse_syntax(values["tree"], kind.language.grammar).children
        tree = kind.language.read(body, kind.interface)
        ages = dict(zip(kind.Editor.parts(tree), values["ages"], strict=True))
        return cls(**{**values, "tree": tree, "ages": ages})


def leading(
    ranked: Iterable[Candidate], count: int, in_a_niche: int, allowed: Callable[[Candidate], bool]
) -> list[Candidate]:
    """The first `count` that are allowed, passing over those whose niche is full."""
    taken: Counter[str] = Counter()
    leaders: list[Candidate] = []
    for candidate in ranked:
        if len(leaders) == count:
            break
        if taken[candidate.niche] < in_a_niche and allowed(candidate):
            taken[candidate.niche] += 1
            leaders.append(candidate)
    return leaders


def unbeaten(ranked: Iterable[Candidate]) -> list[Candidate]:
    """Those that are smaller than all that rank above them."""
    front: list[Candidate] = []
    for candidate in ranked:
        if not front or candidate.size < front[-1].size:
            front.append(candidate)
    return front
