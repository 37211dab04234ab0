"""The job that brings daily totals up to date, for the whole site and under each kept run."""

import hashlib
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from profiling.core.threads import in_threads
from profiling.core.totals import shelves
from profiling.core.totals.blocks import plan_blocks
from profiling.core.totals.counting import run_parts, site_parts
from profiling.core.totals.parts import Part, Shards
from profiling.core.totals.visits import Clicks, Visits
from profiling.core.vocabulary import Vocabulary
from profiling.models.dashboard import TotalsPart, TotalsVocabulary
from profiling.models.runs import Run
from profiling.models.sites import Site
from profiling.queries.runs import finished_runs, load_tree
from profiling.queries.sessions import days_between, load_sessions, session_frame
from profiling.queries.totals import stored_visits, used_words, vocabulary_of
from profiling.services.database.bulk import insert_rows
from profiling.services.jobs import Work, enqueue


class Plan(NamedTuple):
    """A block as it should be."""

    first_day: date
    last_day: date
    digest: str


def count_totals(work: Work) -> None:
    plans = _plans(work.site)
    _count_site(work, plans)
    if _missing(work, None, plans):  # an upload was published while its days were being read
        with work.publishing():  # the next job keeps the blocks that are still right
            enqueue(work.job.Kind.TOTALS, work.site)
        return
    for run in finished_runs(work.site):
        _count_run(work, run, plans)
    with work.publishing():
        _go_live(work.site, plans)


def _plans(site: Site, first: date | None = None, last: date | None = None) -> list[Plan]:
    days = days_between(site, first, last).filter(sessions__gt=0)
    rows = {row.day: row for row in days.values_list("day", "sessions", "digest", named=True)}

    def plan(block: list[date]) -> Plan:
        sources = [str(shelves.VERSION), site.time_zone, *(f"{d} {rows[d].digest}" for d in block)]
        return Plan(block[0], block[-1], hashlib.sha256("\n".join(sources).encode()).hexdigest())

    return [plan(block) for block in plan_blocks({day: row.sessions for day, row in rows.items()})]


def _missing(work: Work, run: Run | None, plans: list[Plan]) -> list[Plan]:
    stored = set(work.site.totals.filter(run=run).values_list("digest", flat=True))
    return [plan for plan in plans if plan.digest not in stored]


def _count_site(work: Work, plans: list[Plan]) -> None:
    """Up to the first block whose sessions are no longer the planned ones."""
    site, missing = work.site, _missing(work, None, plans)
    vocabulary = Vocabulary(vocabulary_of(site))
    sizes = [len(vocabulary.words)]  # before the first block, and after each

    def read() -> Iterator[Clicks]:
        for plan in missing:
            days = plan.first_day, plan.last_day
            sessions, facts = load_sessions(site, *days), session_frame(site, *days)
            if _plans(site, *days) != [plan] or len(facts) != len(sessions):
                return
            clicks = Clicks.of(sessions, facts, site.time_zone, vocabulary)
            sizes.append(len(vocabulary.words))
            yield clicks

    for done, parts in enumerate(in_threads(site_parts, read())):
        work.report("Counting pages", done / len(missing))
        with work.saving():
            # Only this block's words: one that is read ahead may never be stored.
            if sizes[done + 1] > sizes[done]:
                _store_words(site, vocabulary.words[: sizes[done + 1]])
            _store_block(site, None, missing[done], parts)


def _count_run(work: Work, run: Run, plans: list[Plan]) -> None:
    """From what `_count_site` stored, which is far quicker to read than the sessions."""
    if not (missing := _missing(work, run, plans)):
        return
    site, tree, words = work.site, load_tree(run), vocabulary_of(work.site)
    shards = Shards({leaf.id: leaf.sessions for leaf in tree.leaves})

    def count(visits: Visits) -> list[Part]:
        return run_parts(visits, tree.assign(visits.as_sets(words)), shards)

    blocks = (stored_visits(site, plan.digest) for plan in missing)
    for done, parts in enumerate(in_threads(count, blocks)):
        work.report("Counting profiles", done / len(missing))
        with work.saving():
            if not Run.objects.select_for_update(no_key=True).filter(pk=run.pk).exists():
                return
            _store_block(site, run, missing[done], parts)


def _store_block(site: Site, run: Run | None, plan: Plan, parts: list[Part]) -> None:
    block = site.totals.create(run=run, version=shelves.VERSION, **plan._asdict())
    insert_rows(TotalsPart, [{"block": block.pk, **part._asdict()} for part in parts])


def _store_words(site: Site, words: list[str]) -> None:
    TotalsVocabulary.objects.update_or_create(site=site, defaults={"words": words})


def _go_live(site: Site, plans: list[Plan]) -> None:
    removed, _ = site.totals.exclude(digest__in=[plan.digest for plan in plans]).delete()
    site.totals.filter(is_live=False).update(is_live=True)
    if removed:
        _blank_unused_words(site)


def _blank_unused_words(site: Site) -> None:
    """A deleted upload must leave no URL behind."""
    words, used = vocabulary_of(site), used_words(site)
    kept = [word if number in used else "" for number, word in enumerate(words)]
    if kept != words:
        _store_words(site, kept)
