"""Why a run has no profile, only one, or fewer than its sessions hold."""

from collections import Counter

from profiling.core.hunc.landscape import Landscape, Prototype, kind_of
from profiling.core.hunc.settings import MOST_PROFILES, USUAL_JOURNEYS, HuncSettings
from profiling.core.profiles import JOURNEY, LANDING, Tree


def reason(tree: Tree, landscape: Landscape, kept: list[Prototype], by_chance: bool) -> str:
    """Usually empty. `by_chance`: niches were found, and dropped as noise."""
    distinct, least = len(landscape.weights), landscape.settings.min_sessions
    if not distinct:
        return "There are no sessions to mine."
    if tree.sessions < least:
        few = "is only one session" if tree.sessions == 1 else f"are only {tree.sessions} sessions"
        return f"There {few}, and a profile needs at least {least}."
    if distinct == 1 and kept:
        return "All sessions opened the same pages, so there is one profile."
    if by_chance and not kept:
        return "Pages are opened together no more often than by chance, so there are no groups."
    if (limit := _limit_reached(kept, landscape.settings)) or len(kept) > 1:
        return limit
    if kept:
        return "Only one group of like sessions stands out."
    return "No group of like sessions is large enough to be a profile."


def _limit_reached(kept: list[Prototype], settings: HuncSettings) -> str:
    """Most sites reach the limit of landings, so that is said only if it leaves no tree."""
    counts = Counter(map(kind_of, kept))
    if counts[JOURNEY] == MOST_PROFILES:
        return f"A run keeps at most {MOST_PROFILES} journeys: those that explain most."
    limits = {JOURNEY: settings.max_journeys or USUAL_JOURNEYS}
    if len(kept) < 2:
        limits[LANDING] = settings.max_landings
    for kind, most in limits.items():
        if counts[kind] == most:
            return f'The limit on {kind}s, {most}, was reached. Raise "Most {kind}s" to seek more.'
    return ""
