"""How far sessions get on the way to a goal, and where they go instead."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from profiling.core.arrays import Longs
from profiling.core.facts.goals import PAGE, Step
from profiling.core.facts.table import Facts, texts

USUAL_STEPS, USUAL_SHARE, FEWEST_CONVERSIONS = 3, 1 / 3, 3
DETOURS = 3


class Stage(NamedTuple):
    step: Step
    sessions: int  # that did it, after all the steps before it
    lost: int  # of those, the ones that did not go on to the next
    left: int  # of the lost, the ones that opened no further page
    detours: list[tuple[str, int]]  # the pages that most of the others opened next


def follow(facts: Facts, steps: Sequence[Step]) -> list[Stage]:
    """The steps must come in order within one session. Anything may lie between them."""
    reached: list[tuple[Longs, Longs]] = []  # sessions, and the view in which each did the step
    earliest = facts.offsets[:-1].astype(np.int64)
    for step in steps:
        views = step.views(facts)
        owners = facts.owners(views)
        # An action belongs to the view before it, so it may share that with the last step.
        is_next = views >= earliest[owners] + (step.kind == PAGE and bool(reached))
        sessions, firsts = np.unique(owners[is_next], return_index=True)
        reached.append((sessions, views[is_next][firsts]))
        earliest = np.full(len(facts), len(facts.pages), np.int64)
        earliest[sessions] = reached[-1][1]
    stages = []
    for number, (step, (sessions, views)) in enumerate(zip(steps, reached, strict=True)):
        is_lost = ~np.isin(sessions, reached[min(number + 1, len(steps) - 1)][0])
        pages = _next_pages(facts, views[is_lost], facts.offsets[sessions[is_lost] + 1])
        lost = int(is_lost.sum())
        stages.append(Stage(step, len(sessions), lost, lost - len(pages), _commonest(pages)))
    return stages


def _next_pages(facts: Facts, views: Longs, ends: np.ndarray) -> np.ndarray:
    """The other page that each view's session opens next, if any. A reload is no move."""
    moves = np.append(np.flatnonzero(facts.pages[1:] != facts.pages[:-1]) + 1, len(facts.pages))
    following = moves[moves.searchsorted(views, side="right")]
    return facts.pages[following[following < ends]]


def _commonest(pages: np.ndarray) -> list[tuple[str, int]]:
    codes, counts = np.unique(pages, return_counts=True)
    rows = pl.DataFrame({"page": texts(codes), "sessions": counts})
    return rows.sort("sessions", "page", descending=[True, False]).head(DETOURS).rows()


def usual_steps(facts: Facts, target: Step) -> list[Step]:
    """The pages that many of those who reach the target open before it, in their usual order."""
    hits = target.views(facts)
    sessions, firsts = np.unique(facts.owners(hits), return_index=True)
    starts = facts.offsets[sessions].astype(np.int64)
    lengths = hits[firsts] + (target.kind != PAGE) - starts
    places = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
    before = pl.DataFrame(
        {
            "session": sessions.repeat(lengths),
            "page": facts.pages[starts.repeat(lengths) + places],
            "place": (places + 1) / lengths.repeat(lengths),
        }
    ).unique(["session", "page"], keep="first")
    pages = before.group_by("page").agg(pl.len(), pl.col("place").median())
    enough = max(FEWEST_CONVERSIONS, USUAL_SHARE * len(sessions))
    usual = pages.filter(pl.col("len") >= enough)
    named = usual.with_columns(page=texts(usual["page"].to_numpy()))
    best = named.sort("len", "page", descending=[True, False]).head(USUAL_STEPS)
    converting = facts.filter(np.bincount(sessions, minlength=len(facts)) > 0)
    # Two usual pages may be on different ways to the target.
    for count in range(len(best), 0, -1):
        steps = [Step(PAGE, page) for page in best[:count].sort("place", "page")["page"]]
        if follow(converting, [*steps, target])[-1].sessions >= enough:
            return steps
    return []
