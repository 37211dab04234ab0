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
    if landscape.weights.sum() < least:
        return f"The sessions are of too few different visitors: a profile needs about {least}."
    if distinct == 1 and kept:
        return "All sessions opened the same pages, so there is one profile."
    limits = _limits_reached(kept, landscape.settings)
    if limits or len(tree.leaves) > 1:
        return " ".join(limits)
    if tree.leaves:
        return "Only one group of like sessions stands out."
    if by_chance:
        return "Pages are opened together no more often than by chance, so there are no groups."
    return "No group of like sessions is large enough to be a profile."


def _limits_reached(kept: list[Prototype], settings: HuncSettings) -> list[str]:
    counts = Counter(map(kind_of, kept))
    limits = {JOURNEY: settings.max_journeys or USUAL_JOURNEYS, LANDING: settings.max_landings}
    said = []
    for kind, most in limits.items():
        if counts[kind] == MOST_PROFILES:
            said.append(f"A run keeps at most {MOST_PROFILES} {kind}s: those that explain most.")
        elif counts[kind] == most:
            said.append(f'Only the {most} main {kind}s are kept. Raise "Most {kind}s" for more.')
    return said
