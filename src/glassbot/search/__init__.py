"""Searches. Each one that is registered here joins the contract tests."""

from typing import TYPE_CHECKING

from glassbot.core.registry import Registry

if TYPE_CHECKING:
    from glassbot.search.contract import Search

SEARCHES: "Registry[type[Search]]" = Registry("search method")
SEARCHES.register(
    "online", "glassbot.search.online:OnlineSearch", "Evolution inside one living swarm."
)
SEARCHES.register(
    "generational",
    "glassbot.search.generational:GenerationalSearch",
    "A population that is scored by episodes.",
)
SEARCHES.register(
    "racing",
    "glassbot.search.racing.search:RacingSearch",
    "Direct mutations, niches, racing and tuning: the search behind the default recipes.",
)
