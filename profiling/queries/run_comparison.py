"""How the profiles of two runs differ."""

import math
from dataclasses import dataclass

from profiling.core.hunc.settings import HuncSettings
from profiling.core.matching import THE_SAME, alike_of_one_kind, one_to_one
from profiling.core.profiles import main_pages
from profiling.models.runs import Profile, Run

RELATED = 0.6
"""The cosine from which a profile without a match split from another, or merged into it."""


@dataclass(frozen=True)
class Pair:
    """A profile in both runs."""

    old: Profile
    new: Profile
    similarity: float

    @property
    def change(self) -> float:
        return self.new.share - self.old.share

    @property
    def pages(self) -> str:
        """The main pages that it gained and lost."""
        old, new = main_pages(self.old.urls), main_pages(self.new.urls)
        gained = [f"+{url}" for url in new if url not in old]
        return " ".join(gained + [f"−{url}" for url in old if url not in new])


@dataclass(frozen=True)
class Single:
    """A profile in one run only. If it has a relative in the other, it split off or merged."""

    profile: Profile
    relative: Profile | None


@dataclass(frozen=True)
class Comparison:
    matched: list[Pair]
    new: list[Single]
    vanished: list[Single]


def compare_runs(old_run: Run, new_run: Run) -> Comparison:
    """Match the most specific profiles, or those of the level at which one tree was cut."""
    settings = (HuncSettings(**run.settings) for run in (old_run, new_run))
    depth = min((each.levels for each in settings if each.cuts_leaves), default=math.inf)
    old, new = _leaves(old_run, depth), _leaves(new_run, depth)
    related = alike_of_one_kind(old, new, RELATED)
    matches = one_to_one([pair for pair in related if pair.similarity >= THE_SAME])
    # Backwards, so that each profile is left with its closest relative.
    split_from = {pair.new: old[pair.old] for pair in reversed(related)}
    merged_into = {pair.old: new[pair.new] for pair in reversed(related)}
    return Comparison(
        matched=[Pair(old[match.old], new[match.new], match.similarity) for match in matches],
        new=_singles(new, {match.new for match in matches}, split_from),
        vanished=_singles(old, {match.old for match in matches}, merged_into),
    )


def _singles(
    profiles: dict[int, Profile], paired: set[int], relatives: dict[int, Profile]
) -> list[Single]:
    alone = (each for each in profiles.values() if each.number not in paired)
    return [Single(each, relatives.get(each.number)) for each in alone]


def _leaves(run: Run, depth: float) -> dict[int, Profile]:
    profiles = (each for each in run.profiles.defer("prototypes") if each.level <= depth)
    return {each.number: each for each in profiles if each.is_leaf or each.level == depth}
