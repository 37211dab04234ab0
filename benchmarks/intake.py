"""From a log file to stored sessions, beside GoAccess; then what each later change costs."""

import json
import sys
from functools import partial
from pathlib import Path

import polars as pl

from benchmarks.harness import Bench, Cost, best_in_turn, time_command
from profiling.core.durations import DAY_SECONDS
from profiling.core.synthetic.demo import make_demo
from profiling.core.synthetic.log import Request, write_requests
from tests.support.installation import Installation
from tests.support.programs import WEBMINE, find

VISITORS_A_COPY = 5_000_000
PEER = ("Ingest", "GoAccess")
READ_AND_SPLIT = """
import sys, polars
polars.read_csv(sys.argv[1], separator=" ", has_header=False, infer_schema=False)
"""
TIMED = """
import json
from dataclasses import replace
from benchmarks.harness import time_call
from profiling.models.sites import Site
from profiling.queries import robots, sessions, uploads as stored
from profiling.services import jobs
from profiling.services.intake import expiry, rebuilding, rules, uploads

site = Site.objects.get(name="shop")
def run(kind, handler):
    job = jobs.run_here(site.jobs.filter(kind=kind).latest("pk"), handler)
    assert job.state == "done", job.error
def change(**changes):
    rules.change_rules(site, replace(stored.site_rules(site), **changes), wake_worker=False)
names = dict(locals())
sessions.load_sessions(site, *sessions.data_span(site)[-1:] * 2)  # imports
for feature, code in {changes!r}.items():
    cost = time_call(lambda: exec(code, names), 1)
    print(json.dumps([feature, cost.seconds, cost.cpu_seconds]))
"""
CHANGES = {
    "Load sessions": "sessions.load_sessions(site)",
    "List robots": "robots.agent_rows(site)",
    "Delete the added day": "uploads.delete_upload(site.uploads.get(name='next-day.log'))\n"
    "run('delete_upload', rebuilding.remove_upload)",
    "Rebuild under a new rule": "change(timeout_minutes=20)\nrun('rebuild', rebuilding.rebuild)",
    "Turn retention on": "change(retention_days=1)\nrun('rebuild', rebuilding.rebuild)",
    "Remove addresses": "run('expire', expiry.expire)",
}


def run(bench: Bench) -> None:
    shop = pl.DataFrame(make_demo().requests, schema=Request._fields, orient="row")
    lines = bench.pick(100_000, 2_000_000)
    log, next_day = bench.folder / "access.log", bench.folder / "next-day.log"
    given = f"{write_shop(shop, lines, log):,} lines"
    last_day = shop.filter(pl.col("time") > pl.col("time").max() - DAY_SECONDS)
    later = last_day.with_columns(pl.col("time") + DAY_SECONDS)
    day_given = f"{write_shop(later, lines * len(later) // len(shop), next_day):,} lines"

    race(bench, log, given)
    for database in bench.databases:
        installation, through = migrated(bench, database), f"command, {database}"
        alone = ingest(installation, "new", next_day)
        ingest(installation, "shop", log)
        note = f"{alone.seconds:.2f} s on an empty site"
        bench.record("Add a day", through, day_given, ingest(installation, "shop", next_day), note)
        if bench.size == "large":
            bench.record(
                "Ingest, all seen before", through, given, ingest(installation, "shop", log)
            )
        for line in installation.python(TIMED.format(changes=CHANGES)).splitlines():
            feature, *seconds = json.loads(line)
            bench.record(feature, f"Python, {database}", given, Cost(*seconds))
    if bench.size == "large":
        time_growth(bench, shop, log, next_day)


def write_shop(requests: pl.DataFrame, lines: int, path: Path) -> int:
    """The demo shop's people and robots, as many times over as it takes, on the same days."""
    copies = pl.DataFrame({"copy": range(-(-lines // len(requests)))})
    visitor = pl.col("visitor") + VISITORS_A_COPY * (pl.col("copy") % 500)
    written = 0
    with path.open("wb") as stream:
        for day in (
            requests.sort("time")
            .with_columns(day=pl.col("time") // DAY_SECONDS)
            .partition_by("day")
        ):
            rows = day.join(copies, how="cross").with_columns(visitor).sort("time")
            written += write_requests(rows.head(lines - written), stream)
    return written


def ingest(installation: Installation, site: str, *arguments: object) -> Cost:
    return time_command([*WEBMINE, "ingest", site, *arguments], installation.environment)


def migrated(bench: Bench, database: str) -> Installation:
    installation = bench.install(database)
    installation.run("sites")
    return installation


def race(bench: Bench, log: Path, given: str) -> None:
    def ingest_anew(database: str) -> Cost:
        return ingest(migrated(bench, database), "shop", log)

    rivals = {
        ("Only read and split", "polars"): [sys.executable, "-c", READ_AND_SPLIT, log],
        ("Page views", "command"): [*WEBMINE, "pageviews", log],
    }
    if goaccess := find("goaccess"):
        rivals[PEER] = [goaccess, log, "--log-format=COMBINED", "-o", bench.folder / "out.json"]
    costs = best_in_turn(
        {row: partial(time_command, command) for row, command in rivals.items()}
        | {("Ingest", f"command, {each}"): partial(ingest_anew, each) for each in bench.databases}
    )
    for row, cost in costs.items():
        note = f"{costs[PEER].seconds / cost.seconds:.1f}x GoAccess" if PEER in costs else ""
        bench.record(*row, given, cost, note)


def time_growth(bench: Bench, shop: pl.DataFrame, log: Path, next_day: Path) -> None:
    installation, costs = migrated(bench, "sqlite"), []
    for lines in (1_000_000, 10_000_000):
        given = f"{write_shop(shop, lines, log):,} lines"
        costs.append(ingest(installation, str(lines), log))
        note = f"{costs[-1].seconds / costs[0].seconds:.1f}x the first" if costs[1:] else ""
        bench.record("Ingest, growth", "command, sqlite", given, costs[-1], note)
        rebuilt = ingest(installation, str(lines), next_day, "--timeout", 20)
        bench.record("Add a day and rebuild all", "command, sqlite", given, rebuilt)
