"""Every page and export of a site with a year of sessions, over HTTP from `webmine serve`."""

import re
from functools import partial
from html import unescape
from urllib.parse import urlencode, urljoin

from benchmarks.harness import Bench, Cost, time_wait
from benchmarks.prepared import HOME, Prepared, prepared_sites
from tests.support.crowd import Visitor

PERIODS = {
    "28 days": {},
    "half a year, against the half before": {"from": "2025-07-05", "to": "2025-12-25"},
    "nearly a year": {"from": "2025-01-12", "to": "2025-12-25"},
}
# The slow filters are those that keep most sessions, and those that look at every page view.
FILTERS = ["", "device=phone&returning=no", "channel=!paid&page=/section-1*", "page=!/&profile=!0"]
OTHERS = [
    "trends",
    "links",
    "recommendations",
    "associations",
    "uploads",
    "robots",
    "runs",
    "jobs",
    "pages/errors",
    "robots/crawlers",
]
WITHOUT_PERIOD = {
    "Sites": "/",
    "Points": "/points/",
    "Receipt": f"{HOME}uploads/1/",
    "New run": f"{HOME}runs/new/",
    "Try a session": f"{HOME}recommendations/try/?pages=/section-1/",
    **{name.capitalize(): f"{HOME}{name}/" for name in ("rules", "members", "tokens")},
}
EXPORT = re.compile(r'href="([^"]*(?:export=([\w-]+)|/([\w-]+)\.csv)[^"]*)"')
LARGEST = "SELECT run_id, number FROM profiling_profile ORDER BY run_id DESC, sessions DESC LIMIT 1"


def run(bench: Bench) -> None:
    for site in prepared_sites(bench):
        record = partial(bench.record, through=f"HTTP, {site.database}", given=site.given)
        visitor, exported = site.visitor, set()
        for name, path in _pages(site).items():
            periods = bench.pick(list(PERIODS)[-1:], list(PERIODS))
            is_filtered = 'aria-label="Filters"' in visitor.open(path).decode() or name == "Report"
            for filters in FILTERS if is_filtered else [""]:
                cost, period = _slowest(visitor, path, periods, filters)
                record(name, cost=cost, note=f"slowest over {period}; {filters or 'no filter'}")
            for address, table, file in EXPORT.findall(visitor.open(path).decode()):
                if (key := file or f"{table} of {name}") not in exported:
                    exported.add(key)
                    download = partial(visitor.open, urljoin(path, unescape(address)))
                    record(f"Export {key}", cost=time_wait(download))
        for name, path in WITHOUT_PERIOD.items():
            record(name, cost=time_wait(partial(visitor.open, path), repeat=3))


def _pages(site: Prepared) -> dict[str, str]:
    place, visitor = site.place, site.visitor

    def first_link(path: str, to: str) -> str:
        return unescape(re.findall(f'href="({HOME}{to}[^"]+)"', visitor.open(path).decode())[0])

    ((run_id, number),) = place.sql(LARGEST)
    largest, unassigned = (f"{HOME}profiles/{run_id}/{each}/" for each in (number, 0))
    return {
        "Overview": HOME,
        "Report": f"{HOME}report/",
        "Tree, all levels": f"{HOME}profiles/?levels=9",
        "Tree, searched": f"{HOME}profiles/?q=page",
        "Largest profile": largest,
        "Its sessions": f"{largest}sessions/",
        "No profile": unassigned,
        "Sessions without a profile": f"{unassigned}sessions/?sessions-sort=entry",
        "Two profiles": f"{HOME}profiles/compare/?one={number}&other=0",
        "One session": first_link(f"{largest}sessions/", "profiles/sessions/"),
        "Pages": f"{HOME}pages/",
        "Busiest page": first_link(f"{HOME}pages/", "pages/one/"),
        "Recommendations by profile": f"{HOME}recommendations/profiles/",
        **{name.capitalize(): f"{HOME}{name}/" for name in OTHERS},
    }


def _slowest(visitor: Visitor, path: str, periods: list[str], filters: str) -> tuple[Cost, str]:
    def cost(query: dict[str, str]) -> Cost:
        address = f"{path}{'&' if '?' in path else '?'}{urlencode(query)}&{filters}".rstrip("?&")
        return time_wait(lambda: visitor.open(address), repeat=2)

    costs = [(cost(PERIODS[period]), period) for period in periods]
    return max(costs, key=lambda pair: pair[0].seconds)
