"""Sessions of any number, drawn from known groups."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from profiling.core.durations import DAY_SECONDS
from profiling.core.sessions.days import to_day
from profiling.core.sessions.table import Sessions

NOISE = -1
LANDING = -2

Order = Literal["mixed", "forward", "reverse"]

_MOST_OWN_PAGES = 7
_WIDTH = _MOST_OWN_PAGES + 2  # the section's hub comes first, and a stray page last
_LANDING_PAGES = 10
_NO_PAGE = -1


@dataclass(frozen=True)
class Group:
    """Visitors who open their section's hub and then pages of their own, usually in this order."""

    section: int
    urls: tuple[str, ...]

    def share_found(self, urls: Iterable[str]) -> float:
        """The Jaccard overlap of `urls` with the group's pages."""
        theirs, ours = set(urls), set(self.urls)
        return len(theirs & ours) / len(theirs | ours)


@dataclass(frozen=True)
class Planted:
    """Sessions and, in `truth`, where each came from: a group's number, NOISE or LANDING."""

    sessions: Sessions
    truth: NDArray[np.int32]
    groups: list[Group]

    def found(self, url_sets: Iterable[Iterable[str]], overlap: float = 0.5) -> set[int]:
        """The numbers of the groups that one of the sets of URLs matches."""
        sets = [set(urls) for urls in url_sets]
        return {
            number
            for number, group in enumerate(self.groups)
            if any(group.share_found(urls) >= overlap for urls in sets)
        }


def midnight(day: date) -> int:
    """The Unix second at which a day starts in UTC."""
    return to_day(day) * DAY_SECONDS


def plant(
    count: int,
    *,
    groups: int = 12,
    sections: int = 4,
    pages: int = 500,
    noise: float = 0.2,
    landings: float = 0.0,
    order: Order = "mixed",
    days: int = 7,
    first_day: date = date(2026, 3, 2),
    seed: int = 0,
) -> Planted:
    """Draw `count` sessions on a site of `pages` pages, or of as many more as the groups need.

    The busiest group is about four times the quietest. A share `noise` of the sessions opens pages
    at random, and a share `landings` opens one of ten articles. Groups come mixed, or one after
    another in forward or reverse order.

    >>> planted = plant(1000, groups=3, seed=1)
    >>> len(planted.sessions), sorted(set(planted.truth.tolist()))
    (1000, [-1, 0, 1, 2])
    """
    random = np.random.default_rng(seed)
    planted = [_group(number, number % sections, random) for number in range(groups)]
    urls = _site(planted, pages, sections)
    truth = _origins(count, groups, noise, landings, order, random)
    clicks = _clicks(truth, _paths(planted, urls), len(urls), random)
    opened = clicks != _NO_PAGE
    offsets = np.concatenate([[0], np.cumsum(opened.sum(axis=1))]).astype(np.int64)
    starts = midnight(first_day) + np.sort(random.integers(0, days * DAY_SECONDS, count))
    sessions = Sessions(urls, offsets, clicks[opened], starts, np.arange(count, dtype=np.int64))
    return Planted(sessions, truth, planted)


def _group(number: int, section: int, random: np.random.Generator) -> Group:
    own = range(random.integers(4, _MOST_OWN_PAGES + 1))
    hub = f"/section-{section}/"
    return Group(section, (hub, *(f"{hub}topic-{number}/page-{page}" for page in own)))


def _site(groups: list[Group], pages: int, sections: int) -> list[str]:
    """Every URL, with the landing pages first."""
    urls = [f"/articles/story-{number}" for number in range(_LANDING_PAGES)]
    urls += dict.fromkeys(url for group in groups for url in group.urls)
    others = range(pages - len(urls))
    return urls + [f"/section-{each % sections}/other/page-{each}" for each in others]


def _paths(groups: list[Group], urls: list[str]) -> NDArray[np.int32]:
    """A row of page numbers for each group, and two empty rows for LANDING and NOISE to index."""
    numbers = {url: number for number, url in enumerate(urls)}
    paths = np.full((len(groups) + 2, _WIDTH), _NO_PAGE, np.int32)
    for path, group in zip(paths, groups, strict=False):
        path[: len(group.urls)] = [numbers[url] for url in group.urls]
    return paths


def _origins(
    count: int,
    groups: int,
    noise: float,
    landings: float,
    order: Order,
    random: np.random.Generator,
) -> NDArray[np.int32]:
    sizes = random.permutation(np.geomspace(1, 4, groups))
    shares = np.concatenate([[landings, noise], sizes / sizes.sum() * (1 - noise - landings)])
    truth = (random.choice(len(shares), count, p=shares) + LANDING).astype(np.int32)
    if order != "mixed":
        members = truth >= 0
        truth[members] = np.sort(truth[members])[:: 1 if order == "forward" else -1]
    return truth


def _clicks(
    truth: NDArray[np.int32], paths: NDArray[np.int32], pages: int, random: np.random.Generator
) -> NDArray[np.int32]:
    """A row of pages in click order for each session, with gaps."""
    count = len(truth)
    rows = np.arange(count)
    clicks = paths[truth]
    skipped = random.random(clicks.shape, np.float32) < 0.17
    skipped[rows, random.integers(1, 5, count)] = False  # no session is left empty
    clicks[skipped] = _NO_PAGE

    strays = rows[(truth >= 0) & (random.random(count) < 0.25)]
    clicks[strays, -1] = random.integers(0, pages, len(strays))
    swappers = rows[random.random(count) < 0.4]
    at = random.integers(1, _WIDTH - 1, len(swappers))
    clicks[swappers, at], clicks[swappers, at + 1] = clicks[swappers, at + 1], clicks[swappers, at]

    wanderers = rows[truth == NOISE]
    anywhere = random.integers(0, pages, (len(wanderers), _WIDTH), np.int32)
    lengths = random.integers(2, 7, (len(wanderers), 1))
    clicks[wanderers] = np.where(np.arange(_WIDTH) < lengths, anywhere, _NO_PAGE)
    readers = rows[truth == LANDING]
    clicks[readers, 0] = random.integers(0, _LANDING_PAGES, len(readers))
    return clicks
