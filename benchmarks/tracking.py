"""The tracker alone, beside river's DBSTREAM, and through the command and the job."""

from dataclasses import replace

import psutil

from benchmarks.harness import MEGABYTE, Bench, Cost, time_call, time_command
from benchmarks.studies.dbstream import beside_dbstream
from profiling.core.sessions.table import Sessions
from profiling.core.streams.state import dump_tracker
from profiling.core.streams.tracker import Tracker
from profiling.core.synthetic.log import write_log
from profiling.core.synthetic.planted import plant
from tests.support.installation import WEBMINE
from tests.support.traffic import track

BLOCK = 100_000


def run(bench: Bench) -> None:
    Tracker().learn_one(["/compile"])
    beside_dbstream(bench, bench.pick(500, 1000), "mixed", [1.0])
    crowded(bench)
    endless(bench, bench.pick([100_000], [100_000, 1_000_000, 10_000_000]))
    count = bench.pick(10_000, 1_000_000)
    sessions = plant(count, groups=34, sections=8, pages=20_000, noise=0.3, days=60).sessions
    given = f"{count:,} sessions, 60 days"
    bench.record("Trends, day by day", "Python", given, time_call(lambda: track(sessions), 1))
    log = bench.folder / "tracked.log"
    with log.open("wb") as stream:
        write_log(sessions, stream)
    command = [*WEBMINE, "track", log, "--keep-robots", "--every", count // 100]
    bench.record("Track", "webmine track", given, time_command(command))


def endless(bench: Bench, marks: list[int]) -> None:
    """One tracker, and a stream whose pages outside the groups are new in every block."""
    sessions = plant(BLOCK, groups=34, sections=8, pages=20_000, noise=0.3).sessions
    tracker, seconds, cpu = Tracker(), 0.0, 0.0
    for block in range(marks[-1] // BLOCK):
        urls = [f"{url}?v={block}" if "/other/" in url else url for url in sessions.urls]
        cost = time_call(lambda urls=urls: tracker.learn_many(replace(sessions, urls=urls)), 1)
        seconds, cpu = seconds + cost.seconds, cpu + cost.cpu_seconds
        if tracker.sessions in marks:
            used = psutil.Process().memory_info().rss / MEGABYTE
            saved = len(dump_tracker(tracker)) // 1024
            note = f"{tracker.sessions / cpu:,.0f} a second; saved in {saved} kB"
            given = f"{tracker.sessions:,} sessions"
            bench.record("Learn", "learn_many", given, Cost(seconds, cpu, used), note)


def crowded(bench: Bench) -> None:
    """Every session opens the home page, and so shares a page with every cell."""
    planted = plant(BLOCK, groups=34, sections=8, pages=20_000, noise=0.3).sessions
    streams = {
        "sessions": map(planted.visit, range(BLOCK)),
        "strays": ([f"/{number}/a", f"/{number}/b"] for number in range(BLOCK)),
    }
    for name, visits in streams.items():
        sessions = Sessions.from_lists(["/", *visit] for visit in visits)
        cost = time_call(lambda sessions=sessions: Tracker().learn_many(sessions), 1)
        note = f"{BLOCK / cost.cpu_seconds:,.0f} a second"
        bench.record("Learn", "learn_many", f"{BLOCK:,} {name} from one home page", cost, note)
