"""Levels made by grouping specific profiles: inside an interest, or for the whole site."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from profiling.core.arrays import Floats
from profiling.core.hunc.branches import Branch, parent_of
from profiling.core.profiles import Weights
from profiling.core.similarity.folders import folders

RELATED, CLOSER = 0.08, 0.15
"""The mean cosine at which profiles are one interest, and how much more at each lower level."""
FOLDER_WEIGHT = 0.7
"""Of being in one folder, against opening the same page."""
TRACE = 0.03
"""A page of less weight has no say in the grouping."""
NEARLY_ALL, FEW = 0.75, 4
"""A group of a larger share of the profiles says nothing, unless it has only a few."""
STRICTER = 0.04
"""The step by which the cosine is then raised."""


def group_journeys(urls: Mapping[int, Weights], levels: int) -> list[Branch]:
    """Group leaves, given by URL weights, by what sets them apart; then each group likewise."""
    numbers, traits = list(urls), _traits(list(urls.values()))

    def branches(rows: list[int], level: int) -> list[Branch]:
        divisible = level < levels and len(rows) > 2
        parts = _parts(_cosines(traits[rows]), level) if divisible else []
        if len(parts) < 2:
            return [numbers[row] for row in rows]
        return [parent_of(branches([rows[each] for each in part], level + 1)) for part in parts]

    return branches(list(range(len(numbers))), 1)


def group_landings(pages: Mapping[int, str]) -> list[Branch]:
    """Landings share no page, so each goes by its top folder, unless nearly all are in that."""
    sizes = Counter(folder for url in pages.values() for folder in folders(url))
    by_folder: dict[str, list[Branch]] = defaultdict(list)
    for number, url in pages.items():
        telling = (folder for folder in folders(url) if sizes[folder] <= NEARLY_ALL * len(pages))
        by_folder[next(telling, url)].append(number)
    return [parent_of(group) for group in by_folder.values()]


def _traits(profiles: Sequence[Weights]) -> Floats:
    """A row for each profile, and a column for each page and each folder."""
    rows = [_traits_of(urls) for urls in profiles]
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: column for column, name in enumerate(names)}
    traits = np.zeros((len(rows), len(columns)))
    for cells, row in zip(traits, rows, strict=True):
        cells[[columns[name] for name in row]] = list(row.values())
    return traits


def _traits_of(urls: Weights) -> dict[tuple[str, str], float]:
    """A profile's weight for each page, and that of its heaviest page in each folder."""
    traits: dict[tuple[str, str], float] = defaultdict(float)
    for url, weight in urls.items():
        if weight >= TRACE:
            traits["page", url] = weight
            for folder in folders(url):
                share = FOLDER_WEIGHT * weight / len(folders(url)) ** 0.5
                traits["folder", folder] = max(traits["folder", folder], share)
    return traits


def _cosines(traits: Floats) -> Floats:
    """Of rows in which a trait counts for less the more of them have it, as a home page does."""
    traits = traits[:, traits.any(axis=0)]
    telling = traits * (1 - (traits / traits.max(axis=0)).mean(axis=0))
    telling /= np.maximum(np.linalg.norm(telling, axis=1, keepdims=True), 1e-12)
    return telling @ telling.T


def _parts(cosines: Floats, level: int) -> list[list[int]]:
    """Where nearly all of many profiles are related, as on a small site, more is asked of them."""
    for related in np.arange(RELATED + CLOSER * (level - 1), 1, STRICTER):
        parts = _link(cosines, related)
        if max(map(len, parts)) <= max(FEW, NEARLY_ALL * len(cosines)):
            break
    return parts


def _link(cosines: Floats, related: float) -> list[list[int]]:
    """Average linkage, until no two groups are related. scipy's is slower to import than this."""
    parts = [[row] for row in range(len(cosines))]
    means = cosines.round(9)  # so that a tie goes the same way on any machine
    np.fill_diagonal(means, -np.inf)
    while True:
        kept, gone = divmod(int(means.argmax()), len(means))
        if means[kept, gone] < related:
            return [part for part in parts if part]
        size, other_size = len(parts[kept]), len(parts[gone])
        joined = (size * means[kept] + other_size * means[gone]) / (size + other_size)
        means[kept] = means[:, kept] = joined
        means[gone] = means[:, gone] = -np.inf
        parts[kept], parts[gone] = parts[kept] + parts[gone], []
