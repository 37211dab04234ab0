"""How a figure compares with that of the period before."""

from typing import Any

CHANCE = 2.58  # standard errors; chance goes further one time in a hundred


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def growth(now: float | None, before: float | None) -> float | None:
    """The relative change. It misleads unless the selection `is_comparable`."""
    return now / before - 1 if now is not None and before else None


def shift(now: float | None, before: float | None) -> float | None:
    """The change between two shares."""
    return None if now is None or before is None else now - before


def shift_is_chance(part: int, whole: int, part_before: int, whole_before: int) -> bool:
    """Whether chance explains the change between two shares: the two-proportion z-test."""
    if not whole or not whole_before:
        return True
    pooled = (part + part_before) / (whole + whole_before)
    variance = pooled * (1 - pooled) * (1 / whole + 1 / whole_before)
    return (part / whole - part_before / whole_before) ** 2 <= CHANCE**2 * variance


def growth_is_chance(sessions: Any, before: Any) -> Any:
    """Whether chance explains the change between two counts of sessions, or two columns of them."""
    return (sessions - before) ** 2 <= CHANCE**2 * (sessions + before)
