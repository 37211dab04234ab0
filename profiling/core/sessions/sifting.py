"""From the lines of some days to the little that is kept of them.

Nothing here depends on the site's verdicts, which need every day's evidence first. `Sifted` applies
them afterwards, so the lines are gone through once.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from profiling.core.durations import SECOND_MS
from profiling.core.groups import group_by
from profiling.core.outcomes import BY_NUMBER, Kind, Reason
from profiling.core.rules import Rules
from profiling.core.sessions.days import Window
from profiling.core.sessions.evidence import Evidence, count_evidence
from profiling.core.sessions.gathering import Part, gather
from profiling.core.sessions.judging import judge
from profiling.core.sessions.pages import Pages
from profiling.core.sessions.parameters import count_parameters
from profiling.core.sessions.statuses import last_answers, name_answers
from profiling.core.sessions.verdicts import Verdicts

c = pl.col


@dataclass(frozen=True)
class Sifted:
    """Every frame has a `day`."""

    pages: Pages
    views: pl.DataFrame  # in time order: visitor, time, page, referrer, device, doubtful
    tallies: pl.DataFrame  # file, outcome, doubtful, requests
    agents: pl.DataFrame  # agent, reason, doubtful, requests, visitors
    answers: pl.DataFrame
    parameter_counts: pl.DataFrame
    evidence: dict[int, Evidence]
    last_times: dict[int, int]  # of each day that has requests, in order

    def page_views(self, urls: pl.Series, verdicts: Verdicts) -> pl.DataFrame:
        """People's, in time order: day, visitor, time, url, referrer, device."""
        views = self.views.filter(~c("doubtful")) if verdicts.people_load_assets else self.views
        return views.select(
            "day", "visitor", "time", urls.gather(views["page"]), "referrer", "device"
        )

    def counts(self, verdicts: Verdicts) -> dict[tuple[int, int], Counter[str]]:
        """Lines by outcome, for each day and file."""
        counts: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        settled = self.tallies.select("day", "file", _settled("outcome", verdicts), "requests")
        for day, file, outcome, requests in settled.iter_rows():
            counts[day, file][BY_NUMBER[outcome].key] += requests
        return counts

    def agent_counts(self, verdicts: Verdicts) -> pl.DataFrame:
        groups = self.agents.group_by("day", "agent", _settled("reason", verdicts))
        return groups.agg(c("requests", "visitors").sum())

    def statuses(self, urls: pl.Series, verdicts: Verdicts, rules: Rules) -> pl.DataFrame:
        is_merged = urls.cast(pl.String).is_in([url for _, url in rules.merge]).to_numpy()
        is_whole = self.pages.are_whole(verdicts, rules) & ~is_merged
        return name_answers(self.answers, urls, is_whole, not verdicts.people_load_assets)


def _settled(column: str, verdicts: Verdicts) -> pl.Expr:
    is_robot = c("doubtful") & verdicts.people_load_assets
    return pl.when(is_robot).then(int(Reason.NO_ASSETS)).otherwise(column).alias(column)


def sift(
    parts: Iterable[Part], window: Window, rules: Rules, keep_robots: bool = False
) -> Sifted | None:
    """None if no line falls in the window."""
    lines, files, repeat_days, repeat_files = gather(parts, window)
    if not len(lines):
        return None
    judged, days = judge(lines, window, rules, keep_robots), window.day_of(lines.time)
    ends = np.flatnonzero(np.append(days[1:] != days[:-1], True))
    last_times = {int(days[end]): int(lines.time[end]) // SECOND_MS for end in ends}
    del lines  # the bulk of the memory, and no longer needed

    seen = np.full(len(repeat_days), Kind.SEEN_BEFORE, np.int8)
    tallies = [
        _tally(days, files, judged.outcome, judged.doubtful),
        _tally(repeat_days, repeat_files, seen, np.zeros(len(seen), bool)),
    ]
    visitors = judged.visitors
    asks = judged.asks.with_columns(visitors["day"].gather(judged.asks["visitor"]))
    pages, views = Pages.of(judged.urls, rules.hides_addresses), _views(asks, visitors)
    agents = visitors.group_by("day", "agent", "reason", "doubtful")
    return Sifted(
        pages=pages,
        views=views,
        tallies=pl.concat(tallies),
        agents=agents.agg(c("requests").cast(pl.Int64).sum(), visitors=pl.len().cast(pl.Int64)),
        answers=last_answers(asks),
        parameter_counts=count_parameters(views, pages),
        evidence=count_evidence(visitors, views, pages),
        last_times=last_times,
    )


def _views(asks: pl.DataFrame, visitors: pl.DataFrame) -> pl.DataFrame:
    views = asks.drop("status", "outcome").filter(asks["outcome"] == Kind.PAGE_VIEW)
    who = visitors.select("device", visitor="hash")[views["visitor"]]
    return views.with_columns(*who, time=views["time"].to_numpy() // SECOND_MS)


def _tally(
    day: np.ndarray, files: np.ndarray, outcome: np.ndarray, doubtful: np.ndarray
) -> pl.DataFrame:
    groups, firsts = group_by(files, day, 2 * outcome + doubtful)
    keys = {"day": day, "file": files, "outcome": outcome, "doubtful": doubtful}
    rows = pl.DataFrame({name: column[firsts] for name, column in keys.items()})
    return rows.with_columns(requests=np.bincount(groups))
