"""The tracker's settings. Forms and commands import them, so nothing here needs numba."""

from collections.abc import Sequence
from dataclasses import dataclass

from profiling.core.options import Settings, option

MEMORY_DAYS = 7  # every weekday once
LEAST_MEMORY = 100  # sessions: with fewer, hardly a profile lasts
ORDERS = {"forward": "Forward", "reverse": "Reverse", "natural": "Natural"}  # the paper's scenarios
SIMILARITIES = {"minpc": "MinPC", "cosine": "Cosine"}


def memory_in_sessions(days: int, totals: Sequence[int]) -> float:
    """τ for a memory in days, given the sessions of some typical days."""
    return max(days * sum(totals) / max(len(totals), 1), LEAST_MEMORY)


@dataclass(frozen=True)
class TrackerSettings(Settings):
    """How the immune network learns. The help gives each setting's symbol in the paper."""

    memory: float = option(
        300.0,
        "Memory",
        "Sessions after which one counts for 37% of a new one (τ).",
        low=10,
        high=1e12,
    )
    similarity: str = option(
        "minpc", "Similarity", "How a session is compared with a cell.", choices=SIMILARITIES
    )
    least_share: float = option(
        0.005,
        "Smallest profile",
        "The share of recent sessions that makes a profile.",
        low=0,
        high=1,
    )
    cells: int = option(
        250, "Cells", "The largest population (N_Bmax).", low=10, high=5000, advanced=True
    )
    store: int = option(
        150,
        "Long-term store",
        "Faded profiles kept in case they return.",
        low=0,
        high=5000,
        advanced=True,
    )
    subnets: int = option(
        0,
        "Subnets",
        "Show a session to the nearest of this many subnets (K); 0 searches all cells.",
        low=0,
        high=100,
        advanced=True,
    )
    activation: float = option(
        0.375,
        "Activation threshold",
        "The least weight that activates a cell (w_min).",
        low=0.1,
        high=0.9,
        advanced=True,
    )
    youth: int = option(
        100,
        "Youth",
        "Sessions for which a new cell is protected (t_min).",
        low=0,
        high=10**6,
        advanced=True,
    )
    period: int = option(
        32,
        "Review period",
        "Sessions between cullings and compressions (T).",
        low=1,
        high=1000,
        advanced=True,
    )
    seed: int = option(
        0, "Seed", "Deals new cells to subnets. Nothing else is random.", low=0, high=2**32 - 1
    )
