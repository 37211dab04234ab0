"""Louvain community detection (Blondel et al., 2008) on a symmetric sparse graph."""

import numpy as np
from scipy.sparse import csr_array

from profiling.core.arrays import Flags, Floats, Ints
from profiling.core.compiled import kernel

MAX_SWEEPS = 20


def louvain(graph: csr_array, resolution: float = 1.0) -> Ints:
    """Each node's community, numbered from 0. A higher resolution gives smaller ones.

    >>> pairs = csr_array(np.kron(np.eye(2), [[0, 1], [1, 0]]))
    >>> louvain(pairs).tolist()
    [0, 0, 1, 1]
    """
    communities = np.arange(graph.shape[0], dtype=np.int32)
    while True:
        moved = _local_moves(graph, resolution)
        if moved.max(initial=-1) + 1 == graph.shape[0]:
            return communities
        communities, graph = moved[communities], aggregate(graph, moved)


def one_hot(labels: Ints, count: int = 0) -> csr_array:
    """A row for each label, with a 1 in its column. The row of -1 is empty."""
    held = labels >= 0
    indptr = np.concatenate([[0], held.cumsum()]).astype(np.int32)
    shape = len(labels), count or labels.max(initial=-1) + 1
    return csr_array((np.ones(indptr[-1]), labels[held].astype(np.int32), indptr), shape=shape)


def aggregate(graph: csr_array, labels: Ints) -> csr_array:
    """The graph whose nodes are the communities."""
    members = one_hot(labels)
    return members.T.tocsr() @ (graph @ members)


def _local_moves(graph: csr_array, resolution: float) -> Ints:
    degrees, size = graph.sum(axis=1), graph.shape[0]
    labels = np.arange(size, dtype=np.int32)
    _sweep(
        graph.indptr.astype(np.int32, copy=False),
        graph.indices.astype(np.int32, copy=False),
        graph.data,
        np.argsort(degrees, kind="stable").astype(np.int32),
        degrees,
        resolution / max(degrees.sum(), 1e-12),
        labels,
        degrees.copy(),
        np.zeros(size),
        np.empty(size + 1, np.int32),
        np.ones(size, np.bool_),
    )
    return np.unique(labels, return_inverse=True)[1].astype(np.int32)


@kernel
def _sweep(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    order: Ints,
    degrees: Floats,
    penalty: float,
    labels: Ints,
    volumes: Floats,
    links: Floats,
    touched: Ints,
    pending: Flags,
) -> None:
    """Move nodes to the neighbouring community that adds most modularity, until none moves.

    As in Leiden, a node is visited again only after a neighbour has moved.
    """
    for _ in range(MAX_SWEEPS):
        for node in order:
            if not pending[node]:
                continue
            pending[node], own, count = False, labels[node], 0
            for cell in range(indptr[node], indptr[node + 1]):
                if indices[cell] != node and data[cell] > 0:
                    touched[count] = label = labels[indices[cell]]
                    count += links[label] == 0
                    links[label] += data[cell]
            volumes[own] -= degrees[node]
            best, most = own, links[own] - penalty * degrees[node] * volumes[own]
            for place in range(count):
                label = touched[place]
                gain = links[label] - penalty * degrees[node] * volumes[label]
                if gain > most + 1e-12:
                    best, most = label, gain
                links[label] = 0
            labels[node] = best
            volumes[best] += degrees[node]
            if best != own:
                for cell in range(indptr[node], indptr[node + 1]):
                    pending[indices[cell]] |= labels[indices[cell]] != best
