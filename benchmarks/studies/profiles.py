"""What each part of H-UNC is worth, and how the whole compares with k-means.

Run: python -m benchmarks.studies.profiles VISITS...

A visits file is gzipped text: a session on each line, its URLs separated by spaces.
"""

import gzip
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from profiling.core.evaluation.fit import cluster_pages, fit, leaf_pages
from profiling.core.hunc.mining import mine
from profiling.core.hunc.settings import BOTTOM_UP, INTERESTS, TOP_DOWN, HuncSettings
from profiling.core.profiles import JOURNEY, LANDING, Tree
from profiling.core.sessions.table import Sessions
from profiling.core.synthetic.planted import Planted
from tests.support.traffic import loosely_planted

GROUPS, SEEDS = 30, range(3)
Changes = dict[str, object]
"""Settings, and by a dotted name the parts of `profiling.core` to replace."""

ALONE: Changes = {"hunc.unc.obvious_niches": lambda landscape: set(), "hunc.unc.NOVELTY": 0}
UNAIDED = ALONE | {
    "hunc.landscape.CLIMBS": 0,
    "hunc.refinement.SETTLING_STEPS": 0,
    "hunc.space.TRIES": 1,
}
PAPERS_SEARCH = UNAIDED | {"population": 20, "mutation": 0, "rounds": 1}
VARIANTS: dict[str, Changes] = {
    "As built": {},
    "No evolution, only obvious niches": {"hunc.unc.evolved_niches": lambda landscape, rng: set()},
    "Evolution alone": ALONE,
    "Evolution alone, 0 generations": ALONE | {"generations": 0},
    "Unaided evolution": UNAIDED,
    "Unaided evolution, 0 generations": UNAIDED | {"generations": 0},
    "Unaided evolution, free scale": UNAIDED | {"hunc.space.SCALE_RANGE": (1e-11, 7.3)},
    "Unaided, one population of 20, no mutation": PAPERS_SEARCH,
    "Evolved niches need no novelty": {"hunc.unc.NOVELTY": 0},
    "No support needed": {"hunc.extraction.CLOSE": {JOURNEY: 0, LANDING: 0}},
    "Variants not merged": {"hunc.variants.ONE_GROUP": 0},
    "Ties go by the order of URLs": {
        f"{module}.in_precedence": lambda prototypes, similarity: sorted(prototypes)
        for module in ("hunc.landscape", "profiles")
    },
    "Every session assigned": {"min_similarity": 0.05},
    "No sampling": {"hunc.sample.SAMPLE_SIZE": 10**9},
    "Site structure": {"similarity": "structure"},
    "MinPC": {"similarity": "minpc"},
    "Top-down": {"hierarchy": TOP_DOWN},
    "Top-down, N_split 50, σ²_split 0.3": {
        "hierarchy": TOP_DOWN,
        "split_size": 50,
        "split_variance": 0.3,
    },
}


@contextmanager
def miner(changes: Changes) -> Iterator[Callable[..., Tree]]:
    settings = {name: value for name, value in changes.items() if "." not in name}
    settings.setdefault("hierarchy", BOTTOM_UP)  # the search on a whole site, without interests
    with ExitStack() as patches:
        for name in changes.keys() - settings.keys():
            patches.enter_context(patch(f"profiling.core.{name}", changes[name]))
        yield lambda data, seed=0: mine(data, HuncSettings(seed=seed, resamples=1, **settings))


def on_planted(planted: Planted, changes: Changes) -> list[float]:
    """Groups found, journeys, landings, the noise left out, and the agreement with the groups."""
    with miner(changes) as mined:
        tree = mined(planted.sessions)
        assigned = tree.assign(planted.sessions).profiles
    journeys, members = sum(leaf.kind == JOURNEY for leaf in tree.leaves), planted.truth >= 0
    return [
        len(planted.found(leaf_pages(tree), 0.75)),
        journeys,
        len(tree.leaves) - journeys,
        np.mean(assigned[~members] == 0),
        adjusted_rand_score(planted.truth[members], assigned[members]),
    ]


def on_real(earlier: Sessions, later: Sessions, changes: Changes) -> list[float]:
    """Leaves, their fit on later sessions, and the agreement of two seeds."""
    with miner(changes) as mined:
        trees = [mined(earlier, seed) for seed in (0, 1)]
        agreement = adjusted_rand_score(*(tree.assign(earlier).profiles for tree in trees))
    return [len(trees[0].specific_leaves), fit(leaf_pages(trees[0]), later), agreement]


def read_visits(path: str) -> tuple[Sessions, Sessions]:
    """The first four fifths, and the rest."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        sessions = Sessions.from_lists(map(str.split, lines))
    cut = len(sessions) * 4 // 5
    return sessions.take(slice(cut)), sessions.take(slice(cut, None))


def unit_rows(sessions: Sessions) -> csr_matrix:
    """For scikit-learn, which takes only 32-bit indices."""
    rows = sessions.matrix()
    return normalize(csr_matrix((rows.data, rows.indices, rows.indptr), rows.shape, np.float64))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells), "|")


def beside_kmeans(real: dict[str, tuple[Sessions, Sessions]]) -> None:
    row("Visits", "Mined", "Leaves", "Fit", "k-means", "Two seeds", "k-means, two seeds")
    for name, (earlier, later) in real.items():
        leaves, ours, agreement = on_real(earlier, later, {"hierarchy": INTERESTS})
        rows = unit_rows(earlier)
        labels = [KMeans(leaves, n_init=3, random_state=s).fit_predict(rows) for s in (0, 1)]
        theirs = np.mean([fit(cluster_pages(earlier, each), later) for each in labels])
        row(name, len(earlier), leaves, ours, theirs, agreement, adjusted_rand_score(*labels))


def departures(real: dict[str, tuple[Sessions, Sessions]]) -> None:
    sites = [
        loosely_planted(8000, seed, groups=GROUPS, sections=10, pages=1000, noise=0.5)
        for seed in SEEDS
    ]
    on_sites = "Found", "Journeys", "Landings", "Noise out", "Agreement"
    row("Variant", *on_sites, "Leaves", "Fit", "Two seeds")
    for name, changes in VARIANTS.items():
        planted = np.mean([on_planted(site, changes) for site in sites], axis=0)
        visits = np.mean([on_real(*parts, changes) for parts in real.values()], axis=0)
        row(name, *planted, *visits)


def evolution() -> None:
    """Many faint groups among many strays: too many to be among the obvious niches."""
    planted = loosely_planted(10_000, groups=200, sections=20, pages=2000, noise=0.8)
    roomy = {"max_journeys": 300, "min_share": 0}
    for name in ("As built", "No evolution, only obvious niches"):
        row(name, on_planted(planted, VARIANTS[name] | roomy)[0], "of 200 faint groups")


def noise() -> None:
    """Pages drawn independently, the n-th with a chance of 1/n."""
    random, chances = np.random.default_rng(0), 1 / np.arange(1, 301)
    drawn = random.choice(300, (5000, 6), p=chances / chances.sum())
    visits = Sessions.from_lists(map(str, pages[: random.integers(1, 7)]) for pages in drawn)
    untested = {"hunc.mining.is_random": lambda landscape: False}
    for name, changes in (("Profiles in pure noise", {}), ("Without the test of chance", untested)):
        with miner(changes) as mined:
            row(name, len(mined(visits).leaves))


if __name__ == "__main__":
    files = {Path(path).name.partition(".")[0]: read_visits(path) for path in sys.argv[1:]}
    beside_kmeans(files)
    departures(files)
    evolution()
    noise()
