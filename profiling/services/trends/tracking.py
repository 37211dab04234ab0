"""Moving a site's tracker on. The result depends only on the sessions, not on how they came."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from profiling.core.facts.blocks import plan_blocks
from profiling.core.sessions.table import Sessions
from profiling.core.streams import trends as core
from profiling.core.streams.state import dump_trends, load_trends
from profiling.models.sites import Site
from profiling.models.trends import Checkpoint, TrackedDay
from profiling.queries.sessions import daily_traffic, day_digests, load_sessions
from profiling.queries.trends import memory_days
from profiling.services import follow_ups
from profiling.services.jobs import Work
from profiling.services.trends.storing import Learned, store_days

METHOD = 3  # raising it makes every site learn its history again
CHECKPOINT_SPACING = [(0, 1), (3, 7), (35, 28)]  # from an age in days, the days between two


def track(work: Work) -> None:
    """Learn from the last checkpoint before the first day that is not as it was learned."""
    site, memory = work.site, memory_days(work.site)
    sources = _sources(site, memory)
    learned = set(site.tracked_days.values_list("day", "source"))
    differing = [day for day, _ in learned ^ set(sources.items())]
    if not differing:
        return
    trends, after = _resume(site, min(differing), memory)
    days, kept = [day for day in sources if day > after], checkpoint_days(list(sources))
    results: list[Learned] = []
    for day, sessions in _daily_sessions(site, set(days)):
        work.report("Learning day by day", len(results) / len(days))
        profiles = trends.learn_day(sessions)
        row = TrackedDay(site=site, day=day, source=sources[day], sessions=len(sessions))
        results.append(Learned(row, profiles, dump_trends(trends) if day in kept else None))
    with work.publishing():
        _distrust_changed(results, _sources(site, memory))
        site.tracked_days.filter(day__gt=after).only("pk").delete()
        Checkpoint.objects.filter(day__site=site).exclude(day__day__in=kept).delete()
        store_days(results)
        follow_ups.tracker_moved(site)


def checkpoint_days(days: list[date]) -> set[date]:
    """Each of the last few days, then one a week, then one in four weeks.

    Never the newest: it may be unfinished, and is learned again when more of it arrives.
    """

    def is_kept(day: date, following: date) -> bool:
        age = (days[-1] - following).days
        spacing = max(spacing for least_age, spacing in CHECKPOINT_SPACING if age >= least_age)
        return day.toordinal() // spacing != following.toordinal() // spacing

    return {day for day, following in pairwise(days) if is_kept(day, following)}


def _sources(site: Site, memory: int) -> dict[date, str]:
    """All that decides how each day is learned, in order of day."""
    digests = day_digests(site)
    newest = max(digests, default=None)
    return {
        day: f"{METHOD} {memory} {digests[day]}" + (" newest" if day == newest else "")
        for day in sorted(digests)
    }


def _resume(site: Site, before: date, memory: int) -> tuple[core.Trends, date]:
    """The latest tracker from before a day, and the last day that it learned."""
    earlier = Checkpoint.objects.filter(day__site=site, day__day__lt=before)
    if checkpoint := earlier.select_related("day").order_by("day__day").last():
        return load_trends(bytes(checkpoint.state)), checkpoint.day.day
    return core.Trends(memory), date.min


def _daily_sessions(site: Site, days: set[date]) -> Iterator[tuple[date, Sessions]]:
    """Those of the days that still have sessions. Reading many at once is far quicker."""
    sizes = {row.day: row.sessions for row in daily_traffic(site) if row.day in days}
    for block in plan_blocks(sizes):
        sessions, start = load_sessions(site, block[0], block[-1]), 0
        # Not cut at midnights: the site may have a new time zone that its days do not have yet.
        for day in block:
            if own := sessions.take(slice(start, start + sizes[day])):
                yield day, own
            start += sizes[day]


def _distrust_changed(results: list[Learned], sources: dict[date, str]) -> None:
    """A day that changed meanwhile was read in either state, so the next job learns it again."""
    for result in results:
        if sources.get(result.day.day) != result.day.source:
            result.day.source = ""
