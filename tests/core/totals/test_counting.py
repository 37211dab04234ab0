from collections import Counter
from datetime import date, timedelta
from itertools import groupby, pairwise

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from profiling.core.profiles import Assignment
from profiling.core.sessions.table import Sessions
from profiling.core.totals import shelves
from profiling.core.totals.blocks import BLOCK_SESSIONS, plan_blocks
from profiling.core.totals.counting import run_parts, site_parts
from profiling.core.totals.parts import Shards
from profiling.core.totals.visits import Clicks, Visits
from profiling.core.vocabulary import Vocabulary

FIRST_DAY = date(2026, 3, 1)
visits = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=6), min_size=1, max_size=8)


def counted(visits, shelf, count):
    """A count by key, summed from the daily rows. Sessions take turns between two profiles."""
    numbers, words = np.arange(len(visits)), Vocabulary([""])
    days = [FIRST_DAY + timedelta(number // 3) for number in numbers.tolist()]
    facts = pl.DataFrame({"day": days, "start": numbers, "end": numbers, "visitor": numbers})
    facts = facts.with_columns(referrer=pl.lit("far.example"), device=pl.lit("phone"))
    parts = site_parts(Clicks.of(Sessions.from_lists(visits), facts, "UTC", words))
    stored = Visits(*(rows_of(parts, each) for each in (shelves.VISITS, shelves.VISITED)))
    assignment = Assignment((numbers % 2 + 1).astype(np.int32), np.ones(len(visits), np.float32))
    parts += run_parts(stored, assignment, Shards({1: 1, 2: 1}))
    sums = sums_of(rows_of(parts, shelf), shelf, count)
    if days[0] < days[-1]:
        assert sums.equals(sums_of(rows_of(parts, shelf, "whole"), shelf, count))
    named = pl.col("^page|next|other$").replace_strict(dict(enumerate(words.words)))
    return +Counter({tuple(row[:-1]): row[-1] for row in sums.with_columns(named).iter_rows()})


def rows_of(parts, shelf, kind="daily"):
    own = (getattr(part, kind) for part in parts if part.shelf == shelf.name)
    return shelf.unpack(own, daily=kind == "daily")


def sums_of(rows, shelf, count):
    return pl.DataFrame(rows).group_by(shelf.keys).agg(pl.sum(count)).sort(shelf.keys)


def without_reloads(visit):
    return [page for page, _ in groupby(visit)]


@given(visits)
def test_page_counts_equal_a_plain_count(visits):
    picks = {"views": list, "sessions": set, "entries": lambda v: v[:1], "exits": lambda v: v[-1:]}
    for count, pick in picks.items():
        pairs = [(at % 2 + 1, page) for at, visit in enumerate(visits) for page in pick(visit)]
        assert counted(visits, shelves.PAGES, count) == Counter((page,) for _, page in pairs)
        if count in shelves.OPENED.counts:
            assert counted(visits, shelves.OPENED, count) == Counter(pairs)


@given(visits)
def test_click_paths_skip_reloads_and_end_with_the_session(visits):
    paths = [list(pairwise([*without_reloads(visit), ""])) for visit in visits]
    steps = (
        (at % 2 + 1, step, *move)
        for at, path in enumerate(paths)
        for step, move in enumerate(path[:3])
    )
    assert counted(visits, shelves.STEPS, "sessions") == Counter(steps)


def test_a_page_knows_what_came_before_and_after_it():
    before, referrer, after = shelves.Side
    assert counted([["a", "a", "b"], ["b"]], shelves.MOVES, "views") == {
        ("a", referrer, "far.example"): 1,
        ("a", after, "b"): 1,
        ("b", before, "a"): 1,
        ("b", referrer, "far.example"): 1,
        ("b", after, ""): 2,
    }


@given(st.lists(st.integers(1, 2 * BLOCK_SESSIONS) | st.integers(1, 9), min_size=2, max_size=70))
def test_blocks_are_bounded_and_a_new_day_disturbs_only_the_last(counts):
    sizes = {FIRST_DAY + timedelta(day): count for day, count in enumerate(counts)}
    blocks, earlier = plan_blocks(sizes), plan_blocks(dict(list(sizes.items())[:-1]))
    assert [day for block in blocks for day in block] == list(sizes)
    assert all(len(b) == 1 or sum(map(sizes.get, b)) <= BLOCK_SESSIONS for b in blocks)
    assert blocks[: len(earlier) - 1] == earlier[:-1]
