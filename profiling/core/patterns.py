"""Applying the patterns of a site's rules to columns of text."""

from collections.abc import Sequence

import polars as pl

from profiling.core.rules import Rules, exact_text


def matches(texts: pl.Series, patterns: Sequence[str]) -> pl.Series:
    """Whether each text fits one of a rule's patterns. Polars matches in linear time."""
    fits = pl.repeat(False, len(texts), eager=True)
    lowered = texts.str.to_lowercase() if patterns else texts
    for pattern in patterns:
        pieces = map(pl.escape_regex, pattern.lower().split("*"))
        fits |= lowered.str.contains(f"(?s)^{'.*'.join(pieces)}$")
    return fits


def marked_agents(agents: pl.Series, rules: Rules) -> tuple[pl.Series, pl.Series]:
    """Which agents the rules count as people's, and which as robots'. None is both.

    The most specific entry that fits decides, and of two that are equally so, the people's.
    """
    entries = [(entry, True) for entry in rules.people_agents]
    entries += [(entry, False) for entry in rules.robot_agents]
    people = robots = pl.repeat(False, len(agents), eager=True)
    for entry, is_person in sorted(entries, key=lambda each: _breadth(each[0])):
        text = exact_text(entry)
        fits = matches(agents, [entry]) if text is None else agents == text
        if is_person:
            people = people | (fits & ~robots)
        else:
            robots = robots | (fits & ~people)
    return people, robots


def _breadth(entry: str) -> tuple[bool, int, bool, int]:
    """Least for an exact text, then for the pattern that spells out most and is open at least."""
    open_ends = entry.startswith("*") + entry.endswith("*")
    return exact_text(entry) is None, -len(entry.replace("*", "")), "*" in entry, open_ends
