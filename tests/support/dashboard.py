"""Small sites with stored sessions, and ways to read their pages."""

import csv
import io
from dataclasses import replace
from datetime import date

import numpy as np

from profiling.core.durations import DAY_SECONDS
from profiling.core.profiles import JOURNEY, LANDING, Profile, Tree
from profiling.core.sessions.table import Sessions
from profiling.core.synthetic.log import log_bytes
from profiling.core.synthetic.planted import midnight
from profiling.models.jobs import Job
from profiling.models.runs import Run
from profiling.services.intake.uploads import receive
from profiling.services.runs.trees import publish_tree

FIRST_DAY = date(2026, 3, 1)
BIKES = ["/shop", "/shop/bikes", "/shop/cart"]
HATS = ["/shop", "/shop/hats", "/shop/hats/wool"]
HALF_WAY = ["/shop", "/shop/bikes", "/elsewhere", "/about"]
FIRST = [BIKES] * 2 + [HATS] * 2
SECOND = [HALF_WAY] + [BIKES] * 4 + [HATS] + [["/blog"]] * 3 + [["/odd", "/odder"]]
SECOND_DAY = {"period": "1d"}


def profile(number, parent, name, pages, kind=JOURNEY, leaf=True, **measures):
    level, urls = 2 if parent else 1, dict.fromkeys(pages, 1.0)
    prototypes = [pages] if leaf else []
    return Profile(
        number, parent, level, kind, name, 9, 9, 9, 0.05, urls, prototypes=prototypes, **measures
    )


SHOP = Tree(
    (
        profile(1, None, "Shoppers", ["/shop"], leaf=False),
        profile(2, 1, "Bike buyers", BIKES),
        profile(3, 1, "Hat buyers", HATS, weak=True, steadiness=0.41),
        profile(4, None, "Blog", ["/blog"], LANDING),
    ),
    sessions=36,
    unassigned=0,
)


def log_of(days, first_day=FIRST_DAY):
    """A log with these visits on each day, a minute apart from noon (UTC)."""
    starts = [
        midnight(first_day) + day * DAY_SECONDS + DAY_SECONDS // 2 + 60 * number
        for day, visits in enumerate(days)
        for number in range(len(visits))
    ]
    sessions = Sessions.from_lists(visit for visits in days for visit in visits)
    return log_bytes(replace(sessions, starts=np.array(starts)))


def upload(site, run_jobs, log):
    received = receive(site, "access.log", io.BytesIO(log))
    run_jobs(Job.Kind.INGEST, Job.Kind.PARSE)
    received.refresh_from_db()
    return received


def publish(site, tree):
    return publish_tree(Run(site=site, first_day=FIRST_DAY, last_day=FIRST_DAY), tree)


def exported(client, path, table, **query):
    """A table's CSV, as a dict for each row."""
    content = client.get(path, {"export": table, **query}).getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content)))


def column(rows, *titles):
    return [tuple(row[title] for title in titles) for row in rows]
