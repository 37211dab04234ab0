import numpy as np
import pytest

from profiling.core.errors import InputError
from profiling.core.hunc import portions, sample
from profiling.core.hunc.mining import merge_portions, mine
from profiling.core.hunc.portions import Portion, mine_portion
from profiling.core.hunc.sample import Sample
from profiling.core.hunc.settings import HuncSettings
from profiling.core.profiles import main_pages
from profiling.core.sessions.table import Sessions
from profiling.core.synthetic.planted import plant

SETTINGS = HuncSettings()


def cut(sessions, count):
    """Portions that each number their own URLs."""
    parts = np.array_split(np.arange(len(sessions)), count)
    return [Sessions.from_lists(map(sessions.visit, part)) for part in parts]


def leaves(tree):
    return [(leaf.name, leaf.sessions, leaf.core_sessions, leaf.urls) for leaf in tree.leaves]


@pytest.mark.parametrize("order", ["mixed", "forward"])
def test_stored_portions_merge_into_the_tree_of_the_whole(order):
    sessions = plant(3000, landings=0.1, order=order).sessions
    parts = cut(sessions, 5)
    stored = [mine_portion(part, SETTINGS).to_bytes() for part in parts]
    tree = merge_portions(map(Portion.from_bytes, stored), iter(parts))
    assert leaves(tree) == leaves(mine(sessions))


def test_a_group_too_thin_for_any_portion_is_found_in_their_sum():
    parts = [Sessions.from_lists([["/a", "/b"]] * 30 + [["/x", "/y"]] * 2)] * 5
    tree = merge_portions((mine_portion(part, SETTINGS) for part in parts), parts)
    assert [leaf.sessions for leaf in tree.leaves] == [150, 10]


def test_a_known_profile_is_a_candidate_in_new_data():
    """No page or session of the group is common enough to be tried on its own."""
    random, group = np.random.default_rng(0), [f"/g{page}" for page in range(6)]
    visits = [[f"/n{page}" for page in random.integers(0, 400, 8)] for _ in range(6000)]
    visits += [[*group, f"/stray{number}"] for number in range(8)]
    sessions, idle = (
        Sessions.from_lists(visits),
        HuncSettings(rounds=1, population=2, generations=0, min_share=0),
    )
    assert group not in mine_portion(sessions, idle).niches
    assert group in mine_portion(sessions, idle, known=mine([group] * 10)).niches


def test_the_sample_is_bounded_and_the_counts_are_exact(monkeypatch):
    monkeypatch.setattr(sample, "WIDE_SAMPLE_SIZE", 3000)
    planted = plant(30_000, noise=0.4)
    parts = cut(planted.sessions, 4)
    whole = Portion.total(mine_portion(part, SETTINGS) for part in parts)
    assert (whole.sample.sessions.lengths > 1).sum() <= 3001
    assert whole.sample.weights.sum() == pytest.approx(30_000)
    tree = merge_portions([whole], parts)
    assert len(planted.found((main_pages(leaf.urls) for leaf in tree.leaves), 0.75)) == 12
    counts = np.bincount(tree.assign(planted.sessions).profiles)
    assert [counts[leaf.id] for leaf in tree.leaves] == [leaf.sessions for leaf in tree.leaves]


def test_equal_sessions_become_one_weight():
    drawn = Sample.of(Sessions.from_lists([["/b", "/a", "/b"], ["/a", "/b"], ["/c"], []]))
    rows = {tuple(drawn.sessions.visit(n)): weight for n, weight in enumerate(drawn.weights)}
    assert rows == {("/a", "/b"): 2, ("/c",): 1}


def test_empty_portions_do_no_harm():
    parts = [Sessions.from_lists(visits) for visits in ([], [["/a"]] * 9, [])]
    mined = [Portion.from_bytes(mine_portion(part, SETTINGS).to_bytes()) for part in parts]
    assert merge_portions(mined, parts).leaves[0].sessions == 9
    assert merge_portions([], []).reason


def test_a_portion_of_another_format_is_refused(monkeypatch):
    stored = mine_portion(Sessions.from_lists([["/a"]]), SETTINGS).to_bytes()
    monkeypatch.setattr(portions, "FORMAT", 2)
    with pytest.raises(InputError, match="format 1"):
        Portion.from_bytes(stored)
