"""What level 1 tells of a visitor beside other methods, and how little a week changes it.

Run: python -m benchmarks.studies.interests bits VISITS...
     python -m benchmarks.studies.interests weeks LOG...
"""

import gzip
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.studies.profiles import row
from profiling.core.hunc.mining import mine
from profiling.core.sessions.reading import read_logs
from profiling.core.sessions.table import Sessions

GROUPS, WEEK, WEEKS = 12, 7 * 86_400, 3


def level_one(mined: Sessions, placed: Sessions) -> np.ndarray:
    """Each session's profile of level 1, or 0."""
    return mine(mined).cut(1).assign(placed).profiles


def halved(path: str) -> tuple[Sessions, int]:
    """Two thirds of the visits, then the first halves of the others, then their second halves."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        visits = [line.split() for line in lines]
    cut, rng = len(visits) * 2 // 3, np.random.default_rng(0)
    dealt = [rng.permutation(visit).tolist() for visit in visits[cut:] if len(visit) > 1]
    halves = [visit[start::2] for start in (0, 1) for visit in dealt]
    return Sessions.from_lists(visits[:cut] + halves), len(dealt)


def bits(labels: np.ndarray, pairs: int) -> tuple[float, float]:
    """What one half's group tells of the other's, beyond chance; and the share in a group."""
    sizes = np.bincount(labels) * (np.arange(labels.max() + 1) > 0)
    labels = labels * np.isin(labels, np.argsort(-sizes)[:GROUPS])
    first, second, rng = labels[-2 * pairs : -pairs], labels[-pairs:], np.random.default_rng(0)
    chance = np.mean([mutual_info_score(first, rng.permutation(second)) for _ in range(20)])
    return (mutual_info_score(first, second) - chance) / np.log(2), float(np.mean(labels > 0))


def peers(sessions: Sessions) -> list[np.ndarray]:
    ones = sessions.matrix()
    counts = csr_matrix((ones.data, ones.indices, ones.indptr), ones.shape, np.float64)
    weighted = TfidfTransformer().fit_transform(counts)
    topics = LatentDirichletAllocation(GROUPS, random_state=0)
    return [
        KMeans(GROUPS, n_init=3, random_state=0).fit_predict(weighted),
        NMF(GROUPS, init="nndsvd", max_iter=500).fit_transform(weighted).argmax(axis=1),
        topics.fit(counts[:: len(sessions) // 20_000 + 1]).transform(counts).argmax(axis=1),
    ]


def beside_peers(paths: list[str]) -> None:
    row("Visits", "Bits", "Placed", "k-means", "NMF", "LDA")
    for path in paths:
        sessions, pairs = halved(path)
        theirs = (bits(labels + 1, pairs)[0] for labels in peers(sessions))
        row(Path(path).name, *bits(level_one(sessions, sessions), pairs), *theirs)


def week_by_week(paths: list[str]) -> None:
    """For each of the last weeks, the earlier sessions whose interest changes as it is added."""
    row("Log", "Sessions", "Weeks", "Moved")
    for path in paths:
        sessions = read_logs([path]).sessions
        age, moved = (sessions.starts.max() - sessions.starts) // WEEK, []
        for week in range(min(WEEKS, age.max())):
            before, after = sessions.take(age > week), sessions.take(age >= week)
            table = contingency_matrix(level_one(before, before), level_one(after, before))
            moved.append(f"{1 - table[linear_sum_assignment(-table)].sum() / len(before):.1%}")
        row(Path(path).name, len(sessions), age.max() + 1, ", ".join(moved))


if __name__ == "__main__":
    {"bits": beside_peers, "weeks": week_by_week}[sys.argv[1]](sys.argv[2:])
