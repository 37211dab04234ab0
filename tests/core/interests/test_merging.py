import numpy as np
import pytest
from scipy.sparse import csr_array

from profiling.core.interests.louvain import louvain
from profiling.core.interests.merging import _label_costs, _losses, bits_saved, merged, refined

BLOCKS = np.arange(24, dtype=np.int32) // 8


def blocks(weight=50, across=1):
    """Three cliques of eight nodes, faintly joined."""
    return csr_array(np.where(BLOCKS[:, None] == BLOCKS, weight, across) * (1 - np.eye(24)))


def test_louvain_finds_cliques():
    assert louvain(blocks()).tolist() == BLOCKS.tolist()


def test_the_halves_of_a_clique_are_merged_even_where_there_is_room():
    halves = np.arange(24, dtype=np.int32) // 4
    assert merged(blocks(), np.full(24, 50.0), halves, limit=12).tolist() == BLOCKS.tolist()


def test_a_misplaced_and_an_unplaced_node_move_to_their_cliques():
    labels = BLOCKS.copy()
    labels[[0, 9]] = 2, -1
    assert refined(blocks(), labels).tolist() == BLOCKS.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_the_loss_of_a_merge_is_the_fall_in_bits_saved(seed):
    table = np.random.default_rng(seed).random((5, 5)) * 9
    graph, apart = csr_array(table + table.T), np.arange(5, dtype=np.int32)
    fall = bits_saved(graph, apart) - bits_saved(graph, np.where(apart == 4, 1, apart))
    losses = _losses(graph.toarray(), _label_costs(graph), np.array([4]))
    assert losses[0, 1] == pytest.approx(fall, abs=1e-5)
