"""WebMine's page views against the truth, both as multisets of (client, url)."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.studies.clicks.traces import Trace, traces
from benchmarks.studies.clicks.truth import LOGS, Click, read_truth
from profiling.core.sessions.reading import read_logs

SCORES = (
    "Page views",
    "False, of crawlers",
    "False, of people",
    "Precision",
    "Recall",
    "Recall of those with a trace",
    "The same, the icon aside",
)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def share(part: Counter, whole: Counter) -> str:
    return f"{(part & whole).total() / whole.total():.3f}" if whole else "–"


def score(log: Path, clicks: Sequence[Click], left: Sequence[Trace]) -> list[object]:
    found = Counter(read_logs([log]).page_views().select("client", "url").iter_rows())
    true = Counter((click.client, click.url) for click in clicks)
    judged = [((click.client, click.url), trace) for click, trace in zip(clicks, left, strict=True)]
    traced = Counter(view for view, trace in judged if trace is not Trace.NONE)
    firm = Counter(view for view, trace in judged if trace not in (Trace.NONE, Trace.ICON))
    people = {click.client for click in clicks}
    false = Counter(client in people for client, _ in (found - true).elements())
    shares = [share(true, found), share(found, true), share(found, traced), share(found, firm)]
    return [found.total(), false[False], false[True], *shares]


def report(folders: Sequence[Path]) -> None:
    clicks = {folder: read_truth(folder) for folder in folders}
    left = {folder: traces(clicks[folder], folder / LOGS["JSON"]) for folder in folders}
    row("Site", "People", "Landings and clicks", *(trace.value for trace in Trace))
    for folder in folders:
        people = sum(click.landing for click in clicks[folder])
        row(folder.name, people, len(clicks[folder]), *map(left[folder].count, Trace))
    print()
    row("Site", "Log", *SCORES)
    for folder in folders:
        for log, name in LOGS.items():
            row(folder.name, log, *score(folder / name, clicks[folder], left[folder]))
