"""The site's folders, which stand in for a page that few sessions opened."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Flags, Ints, Singles
from profiling.core.recommendations.counting.rows import Rows, commonest_pairs
from profiling.core.recommendations.counting.trails import Trails

TOP = 0  # the folder of the home page
LEVELS = 6
_KEPT = 30
_PART = re.compile(r"[^/?]+")


class Folders(NamedTuple):
    """Of the clicks to a page that the session had not opened yet."""

    above: Ints  # by page: its folders from the top down, then TOP to fill the row
    home: Ints  # by page: the last of those
    departures: Singles  # by folder: the clicks from it
    onward: Rows  # by folder: the pages that most of those went to
    towards: Rows  # by page: the folders that most of its clicks went into
    pull: Singles  # by page: its share of the clicks into its folder


def folders_above(urls: Sequence[str]) -> Ints:
    """A query makes a folder of its script.

    >>> folders_above(["/", "/docs/api/", "/docs/api/cli", "/plant?id=7"])[:, :2].tolist()
    [[0, 0], [1, 0], [1, 2], [3, 0]]
    """
    above = np.full((len(urls), LEVELS), TOP, np.int32)
    numbers: dict[tuple[int, str], int] = {}
    for page, url in enumerate(urls):
        folder = TOP
        for level, name in enumerate(_PART.findall(url)[:-1][:LEVELS]):
            above[page, level] = folder = numbers.setdefault((folder, name), len(numbers) + 1)
    return above


def folder_name(url: str) -> str:
    """
    >>> folder_name("/docs/api/cli"), folder_name("/plant?id=7")
    ('/docs/api/', '/plant?')
    """
    return url[: list(_PART.finditer(url))[: LEVELS + 1][-1].start()]


def count_folders(trails: Trails, above: Ints, public: Flags) -> Folders:
    steps = np.flatnonzero(trails.steps)
    sources, targets = trails.pages[steps - 1], trails.pages[steps]
    home = above.max(axis=1)  # a folder is numbered after those above it
    departures = np.bincount(home[sources], minlength=home.max(initial=TOP) + 1)
    arrivals, offered = np.bincount(targets, minlength=len(home)), public[targets]
    return Folders(
        above,
        home,
        departures.astype(np.float32),
        commonest_pairs(home[sources[offered]], targets[offered], len(departures), _KEPT),
        commonest_pairs(sources, home[targets], len(home), _KEPT),
        (arrivals / (np.bincount(home, arrivals)[home] + 1)).astype(np.float32),
    )
