"""From many communities to a few, keeping what one end of an edge tells about the other.

This is the agglomerative information bottleneck, stopped by minimum description length.
"""

import numpy as np
from scipy.sparse import csr_array

from profiling.core.arrays import Floats, Ints
from profiling.core.interests.louvain import aggregate, one_hot

CANDIDATES = 150
"""The largest communities, which are merged in a dense table. The others join them afterwards."""
SMALLEST = 0.01
"""A community with a smaller share of the edges joins a related one."""
BLURRED = 0.5
"""Two are one if the edges between them weigh this much of the geometric mean of those within."""
RELATED = 0.3
"""A community joins only one that it is this share as drawn to as to its closest. By information
alone, small strangers would be pooled, into a group that nobody could name."""
LABEL_COST = 0.75
"""The share of its full description length that a node's label is charged."""
REFINEMENTS, DAMPING = 8, 0.4


def largest(graph: csr_array, labels: Ints, limit: int) -> Ints:
    """Only the communities that can matter; the nodes of the others get -1.

    Small islands go too if they are many: they could only be merged with strangers.
    """
    volumes = np.bincount(labels, graph.sum(axis=1))
    islands = np.isclose(aggregate(graph, labels).diagonal(), volumes) & (volumes > 0)
    if islands.sum() > limit // 2:
        volumes[islands & (volumes < 2 * SMALLEST * volumes.sum())] = 0
    kept = np.argsort(-volumes, kind="stable")[: min(CANDIDATES, np.count_nonzero(volumes))]
    numbers = np.full(len(volumes), -1, np.int32)
    numbers[kept] = np.arange(len(kept))
    return numbers[labels]


def merged(graph: csr_array, loops: Floats, labels: Ints, limit: int) -> Ints:
    """At most `limit` communities, and fewer if the edges do not bear so many out.

    `loops` are the nodes' `self_weights`.
    """
    table, costs = aggregate(graph, labels).toarray(), one_hot(labels).T @ _label_costs(graph)
    numbers, loops = np.arange(len(table)), one_hot(labels).T @ loops
    while pair := _next_pair(table, loops, costs, limit):
        kept, gone = sorted(pair)
        table[kept] += table[gone]
        table[:, kept] += table[:, gone]
        costs[kept] += costs[gone]
        loops[kept] += loops[gone]
        table = np.delete(np.delete(table, gone, 0), gone, 1)
        costs, loops = np.delete(costs, gone), np.delete(loops, gone)
        numbers = np.where(numbers == gone, kept, numbers - (numbers > gone))
    return relabelled(labels, numbers)


def refined(graph: csr_array, labels: Ints) -> Ints:
    """Move each node to the community whose neighbours are most like its own (Dhillon, 2003)."""
    members = one_hot(labels).toarray()
    for _ in range(REFINEMENTS):
        links = graph @ members
        table = members.T @ links + 1e-3
        lifts = np.log(table * table.sum() / np.outer(table.sum(axis=0), table.sum(axis=0)))
        labels = np.where(links.any(axis=1), (links @ lifts).argmax(axis=1), -1)
        # All nodes move at once, so without damping two neighbours would swap places for ever.
        members *= DAMPING
        members[np.arange(len(labels)), labels] += (1 - DAMPING) * (labels >= 0)
    return relabelled(labels, np.arange(members.shape[1]))


def bits_saved(graph: csr_array, labels: Ints) -> float:
    """In describing the edges, less the bits that the labels take."""
    table, costs = aggregate(graph, labels).toarray(), one_hot(labels).T @ _label_costs(graph)
    told = _xlogx(table).sum() - 2 * _xlogx(table.sum(axis=0)).sum() + _xlogx(table.sum())
    return float(told / 2 + _xlogx(costs).sum() - _xlogx(costs.sum()))


def relabelled(labels: Ints, numbers: np.ndarray) -> Ints:
    """Each label's new number, without gaps. -1 stays."""
    new = np.append(numbers, -1)[labels]
    used = np.bincount(new + 1, minlength=1)[1:] > 0
    return np.append(used.cumsum() - 1, -1).astype(np.int32)[new]


def _next_pair(table: Floats, loops: Floats, costs: Floats, limit: int) -> tuple[int, int] | None:
    count, volumes = len(table), table.sum(axis=1)
    if count < 2:
        return None
    between = table * (1 - np.eye(count))
    lifts = between / np.maximum(volumes, 1e-9)
    strangers = lifts < RELATED * lifts.max(axis=1, keepdims=True)
    if count > 3 * limit:  # trying every pair is cubic, and the smallest would go first anyway
        smallest = int(volumes.argmin())
        losses = _losses(table, costs, np.array([smallest]))[0]
        return smallest, int(np.where(strangers[smallest], np.inf, losses).argmin())
    within = np.sqrt(table.diagonal() + loops) + 1e-9
    if (blur := between / np.outer(within, within)).max() > BLURRED:
        return divmod(int(blur.argmax()), count)
    losses = _losses(table, costs, np.arange(count))
    losses[np.where(volumes[:, None] <= volumes, strangers, strangers.T)] = np.inf
    if count <= limit:
        needless = (losses < 0) | (volumes < SMALLEST * volumes.sum())[:, None]
        losses[~needless | (between == 0)] = np.inf
    return divmod(int(losses.argmin()), count) if losses.min() < np.inf else None


def _losses(table: Floats, costs: Floats, some: np.ndarray) -> Floats:
    """The bits lost by merging each of some communities (rows) with each other one (columns)."""
    rows, every = np.arange(len(some)), np.arange(len(table))
    volumes, within, between = table.sum(axis=1), table.diagonal(), table[some]
    pooled = _pooling(between[:, None], table)
    outside = pooled.sum(axis=2) - pooled[rows, :, some] - pooled[:, every, every]
    inside = _xlogx(within[some, None] + 2 * between + within)
    inside -= _xlogx(within[some, None]) + 2 * _xlogx(between) + _xlogx(within)
    losses = _pooling(volumes[some, None], volumes) - outside - inside / 2
    losses -= _pooling(costs[some, None], costs)
    losses[rows, some] = np.inf
    return losses.round(6)  # so that a tie goes the same way on any machine


def _label_costs(graph: csr_array) -> Floats:
    """A node with hardly an edge cannot overfit, so its label costs less."""
    return LABEL_COST * np.minimum(1, graph.sum(axis=1) / 2)


def _pooling(one: Floats, other: Floats) -> Floats:
    """The bits that it takes to tell two counts apart."""
    return _xlogx(one + other) - _xlogx(one) - _xlogx(other)


def _xlogx(values: Floats) -> Floats:
    return values * np.log2(np.maximum(values, 1e-300))
