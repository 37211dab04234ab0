"""How related pages are: a sparse graph with a node for each page, then one for each term."""

import numpy as np
from scipy.sparse import block_array, csr_array, diags_array

from profiling.core.arrays import Floats

PAIR_BUDGET = 20_000_000
"""Pairs of pages in all sessions. Beyond it the longest sessions are subsampled."""
TERM_PRIOR = 0.5
"""What a page's terms weigh together, in sessions, besides one for each time it is opened alone."""
COMMON = 0.9
"""A term of a larger share of the pages relates none of them."""


def page_graph(visits: csr_array, weights: Floats, terms: csr_array, by_chance: bool) -> csr_array:
    """From sessions-by-pages and pages-by-terms matrices of ones, and the sessions' weights.

    Terms are nodes, so that a word on a million pages costs a million edges and not their square.
    If pages are opened together only `by_chance`, nothing but terms relates them.
    """
    opened = visits.T @ weights > 0
    alone = visits.T @ (weights * (np.diff(visits.indptr) == 1))
    pages = terms.T @ opened.astype(np.float64)
    telling = (pages > 1) & (pages < COMMON * opened.sum())
    tf_idf = terms @ diags_array(np.log(max(1, opened.sum()) / np.maximum(pages, 1)) * telling)
    totals = tf_idf.sum(axis=1)
    to_terms = diags_array((TERM_PRIOR * opened + alone) / np.maximum(totals, 1)) @ tf_idf
    between_pages = _co_visits(visits, weights)
    # A page that nothing relates to any other can still be an interest of its own.
    between_pages += diags_array(alone * (totals + between_pages.sum(axis=1) == 0))
    graph = block_array(
        [[between_pages * (not by_chance), to_terms], [to_terms.T, None]], format="csr"
    )
    graph.eliminate_zeros()
    return graph


def self_weights(visits: csr_array, weights: Floats, nodes: int) -> Floats:
    """What each node's loop would weigh, were a page paired with itself as with others."""
    pages = visits.T @ (weights / np.maximum(np.diff(visits.indptr) - 1, 1))
    return np.pad(pages, (0, nodes - len(pages)))


def _co_visits(visits: csr_array, weights: Floats) -> csr_array:
    """A session of n pages adds 1/(n − 1) to each of its pairs, so 1 to each of its pages."""
    counted = (np.diff(visits.indptr) > 1) & (weights > 0)
    visits, weights = _within_budget(visits[counted]), weights[counted]
    strengths = weights / np.maximum(np.diff(visits.indptr) - 1, 1)
    # One product gives both sums for each pair: its strength is real, and its count imaginary.
    pairs = visits.T.tocsr() @ (diags_array(strengths + 1j * weights) @ visits)
    rows = np.repeat(np.arange(pairs.shape[0], dtype=np.int32), np.diff(pairs.indptr))
    counts, is_pair = np.maximum(pairs.data.imag, 1), rows != pairs.indices
    kept = pairs.data.real * is_pair * (1 - _discount(counts[is_pair]) / counts)
    return csr_array((kept, pairs.indices, pairs.indptr), shape=pairs.shape)


def _discount(counts: Floats) -> float:
    """Absolute discounting: where few pairs recur, a pair that was seen once is mostly chance."""
    once = np.count_nonzero(counts < 1.5)
    twice = np.count_nonzero(counts < 2.5) - once
    return float(once / (once + 2 * twice + 1))


def _within_budget(visits: csr_array) -> csr_array:
    lengths = np.diff(visits.indptr).astype(np.int64)
    longest = lengths.max(initial=0)
    while (np.minimum(lengths, longest) ** 2).sum() > PAIR_BUDGET:
        longest = longest * 3 // 4
    visits.data *= np.random.default_rng(0).random(visits.nnz) * lengths.repeat(lengths) < longest
    visits.eliminate_zeros()
    return visits
