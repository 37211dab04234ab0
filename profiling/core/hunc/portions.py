"""Mining by portions: what one portion of the sessions adds to a run, in bounded space."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from profiling.core.archives import pack, unpack
from profiling.core.hunc.landscape import Landscape
from profiling.core.hunc.sample import Sample, rows_of
from profiling.core.hunc.settings import HuncSettings
from profiling.core.hunc.unc import find_profiles
from profiling.core.profiles import Tree
from profiling.core.progress import Progress, quiet
from profiling.core.sessions.table import Sessions

FORMAT = 1
MOST_NICHES = 2_000
"""That a sum of portions keeps as candidates: the newest."""


@dataclass(frozen=True)
class Portion:
    """A weighted sample of some sessions, and the niches found in them. Portions add up."""

    sample: Sample
    niches: list[list[str]]

    @classmethod
    def total(cls, portions: Iterable[Portion]) -> Portion:
        """Their sum, taking one at a time."""
        rest = iter(portions)
        first = next(rest, None) or cls(Sample.of(Sessions.from_lists([])), niches=[])
        return sum(rest, first)

    def __add__(self, other: Portion) -> Portion:
        newest_first = dict.fromkeys(map(tuple, other.niches + self.niches))
        return Portion(self.sample + other.sample, [*map(list, newest_first)][:MOST_NICHES])

    def to_bytes(self) -> bytes:
        sessions, weights = self.sample.sessions, self.sample.weights
        header = {"urls": list(sessions.urls), "niches": self.niches, "unit": self.sample.unit}
        arrays: dict[str, np.ndarray] = {
            "offsets": sessions.offsets,
            "pages": sessions.pages,
            "weights": weights,
        }
        return pack(header, arrays, FORMAT)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Portion:
        header, arrays = unpack(stored, FORMAT, "portion")
        sessions = rows_of(header["urls"], arrays["offsets"], arrays["pages"])
        return cls(Sample(sessions, arrays["weights"], header.get("unit", 1)), header["niches"])


def mine_portion(
    sessions: Sessions,
    settings: HuncSettings,
    known: Tree | None = None,
    progress: Progress = quiet,
) -> Portion:
    """Search one portion, with the profiles of a `known` tree among the first candidates."""
    niches = [pages for leaf in known.leaves for pages in leaf.prototypes] if known else []
    sample, rng = Sample.of(sessions), np.random.default_rng(settings.seed)
    landscape = Landscape.of(sample.narrowed(), settings)
    found = find_profiles(landscape, landscape.prototypes(niches), rng, progress)
    return Portion(sample, [landscape.urls(prototype) for prototype in found])
