"""Which profiles of two sets are the same profile."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple, Protocol

import numpy as np

from profiling.core.arrays import Floats
from profiling.core.profiles import JOURNEY, LANDING, REST, Weights

BROAD = "broad"
THE_SAME = 0.7
"""The cosine from which two profiles are one, unless the caller asks for another."""


class Match(NamedTuple):
    old: int
    new: int
    similarity: float


class Described(Protocol):
    """A stored profile, or what an owner wrote about one."""

    @property
    def kind(self) -> str: ...

    @property
    def is_broad(self) -> bool: ...

    @property
    def urls(self) -> Weights: ...


def match_profiles(
    old: Mapping[int, Weights], new: Mapping[int, Weights], threshold: float = THE_SAME
) -> list[Match]:
    """Pair profiles one to one by the cosine of their URL weights, the most alike first.

    Both sets map ids to URL weights. Ids in no pair are the vanished and the new profiles.

    >>> match_profiles({1: {"/a": 1.0}, 2: {"/b": 1.0}}, {7: {"/b": 0.9}, 8: {"/c": 1.0}})
    [Match(old=2, new=7, similarity=1.0)]
    """
    return one_to_one(_alike(old, new, threshold))


def alike_of_one_kind(
    old: Mapping[int, Described], new: Mapping[int, Described], threshold: float
) -> list[Match]:
    """Every pair that is so alike, kind by kind, the most alike first.

    Broad profiles are a kind of their own: a parent is much like its largest leaf, but is not it.
    """

    def weights(profiles: Mapping[int, Described], kind: str) -> dict[int, Weights]:
        kinds = {key: BROAD if each.is_broad else each.kind for key, each in profiles.items()}
        return {key: each.urls for key, each in profiles.items() if kinds[key] == kind}

    sides = ((weights(old, kind), weights(new, kind)) for kind in (BROAD, JOURNEY, LANDING, REST))
    return [pair for olds, news in sides for pair in _alike(olds, news, threshold)]


def one_to_one(pairs: list[Match]) -> list[Match]:
    """Each pair of which neither profile is in an earlier one that was kept."""
    matches, taken_old, taken_new = [], set(), set()
    for pair in pairs:
        if pair.old not in taken_old and pair.new not in taken_new:
            matches.append(pair)
            taken_old.add(pair.old)
            taken_new.add(pair.new)
    return matches


def _alike(old: Mapping[int, Weights], new: Mapping[int, Weights], threshold: float) -> list[Match]:
    shared = set[str]().union(*old.values()) & set[str]().union(*new.values())
    columns = {url: column for column, url in enumerate(sorted(shared))}
    cosines = (_unit_rows(old.values(), columns) @ _unit_rows(new.values(), columns).T).round(6)
    old_ids, new_ids = list(old), list(new)
    cells = np.argwhere((cosines >= threshold) & (cosines > 0)).tolist()
    pairs = (
        Match(old_ids[row], new_ids[column], cosines.item(row, column)) for row, column in cells
    )
    return sorted(pairs, key=lambda pair: (-pair.similarity, pair))


def _unit_rows(profiles: Collection[Weights], columns: Mapping[str, int]) -> Floats:
    """Some columns of the weights, each profile's scaled to length 1."""
    rows = np.zeros((len(profiles), len(columns)))
    for row, urls in zip(rows, profiles, strict=True):
        held, length = [url for url in urls if url in columns], math.hypot(*urls.values()) or 1
        row[[columns[url] for url in held]] = [urls[url] / length for url in held]
    return rows
