"""Applying the patterns of a site's rules to columns of text."""

from collections.abc import Sequence

import polars as pl

from profiling.core.rules import Rules


def matches(texts: pl.Series, patterns: Sequence[str]) -> pl.Series:
    """Whether each text fits one of a rule's patterns. Polars matches in linear time."""
    fits = pl.repeat(False, len(texts), eager=True)
    lowered = texts.str.to_lowercase() if patterns else texts
    for pattern in patterns:
        pieces = map(pl.escape_regex, pattern.lower().split("*"))
        fits |= lowered.str.contains(f"(?s)^{'.*'.join(pieces)}$")
    return fits


def marked_agents(agents: pl.Series, rules: Rules) -> tuple[pl.Series, pl.Series]:
    """Which agents the rules count as people's, and which as robots'. None is both."""
    people = matches(agents, rules.people_agents)
    return people, matches(agents, rules.robot_agents) & ~people
