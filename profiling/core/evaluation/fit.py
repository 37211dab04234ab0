"""One measure for profiles and k-means alike: how near sessions are to their main pages."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from profiling.core.evaluation.kmeans import cluster_sums, kmeans
from profiling.core.hunc.sample import in_url_order
from profiling.core.profiles import Tree, main_pages
from profiling.core.sessions.table import Sessions
from profiling.core.similarity.nearest import nearest_prototypes


def fit(profiles: list[list[str]], sessions: Sessions) -> float:
    """The mean cosine of sessions with the nearest of some sets of pages.

    >>> fit([["/a"], ["/b"]], Sessions.from_lists([["/a"], ["/c"]]))
    0.5
    """
    _, cosines = nearest_prototypes(sessions, profiles, "cosine")
    return round(float(cosines.sum()) / max(1, len(sessions)), 4)


def leaf_pages(tree: Tree) -> list[list[str]]:
    return [main_pages(leaf.urls) for leaf in tree.specific_leaves]


def kmeans_pages(sessions: Sessions, count: int, seed: int) -> list[list[str]]:
    """What k-means finds among the sessions, scaled to unit length."""
    sessions = in_url_order(sessions)
    rows = sessions.matrix()
    unit = rows.multiply(np.maximum(rows.sum(axis=1), 1)[:, None] ** -0.5).tocsr()
    return cluster_pages(sessions, kmeans(unit, count, np.random.default_rng(seed)).labels)


def cluster_pages(sessions: Sessions, labels: NDArray[np.integer]) -> list[list[str]]:
    """The main pages of each cluster that has sessions."""
    sizes = np.bincount(labels)
    opened = cluster_sums(sessions.matrix(), labels, len(sizes))
    urls = [sessions.urls[page] for page in opened.indices.tolist()]
    return [
        main_pages(dict(zip(urls[start:end], opened.data[start:end] / size, strict=True)))
        for size, (start, end) in zip(sizes, pairwise(opened.indptr), strict=True)
        if size
    ]
