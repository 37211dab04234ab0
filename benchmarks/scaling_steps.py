"""What `scaling` times on each shape of site. It runs in a process with the site's settings."""

import json
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from io import BytesIO

import numpy as np
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from benchmarks.harness import peak_megabytes, time_call
from benchmarks.scaling import Shape
from profiling.core.synthetic.log import log_bytes
from profiling.core.synthetic.planted import plant
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.services.jobs import run_here
from profiling.services.sites import site_named
from profiling.tasks import handler_for
from tests.support.intake_sites import ingest_file

FIRST_DAY = date(2025, 1, 1)
WARM_UP = Shape(lines_a_view=1, sessions_a_day=200, urls=100, days=3, uploads=1, sites=1)
JOBS = {"auto_run": "Run", "track": "Track", "recommend": "Recommendations"}


def report(shapes: list[Shape]) -> None:
    """Print a line for each shape: the seconds, CPU seconds and peak memory so far of each step."""
    call_command("migrate", verbosity=0)
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("bench"))
    for number, shape in enumerate([WARM_UP, *shapes]):
        Site.objects.all().delete()
        costs = {}
        for feature, step in _steps(site_named(f"site-{number}"), shape, client):
            cost = time_call(step, 3 if feature.endswith("page") else 1)
            costs[feature] = [cost.seconds, cost.cpu_seconds, peak_megabytes()]
        if number:
            print(json.dumps(costs))


def _steps(site: Site, shape: Shape, client: Client) -> Iterator[tuple[str, Callable[[], object]]]:
    for number in range(1, shape.sites):
        _ingest(site_named(f"neighbour-{number}"), _logs(WARM_UP, FIRST_DAY, 1, 1))
    yield "Ingest", partial(_ingest, site, _logs(shape, FIRST_DAY, shape.days, shape.uploads))
    for kind, feature in JOBS.items():
        yield feature, partial(_do, site, kind)
    home = f"/sites/{site.slug}/"
    for name, path in {"Overview": home, "Uploads": f"{home}uploads/", "Sites": "/"}.items():
        yield f"{name} page", partial(_open, client, path)
    next_day = _logs(shape, FIRST_DAY + timedelta(shape.days), 1, 1)
    yield "One more day: ingest", partial(_ingest, site, next_day)
    yield "One more day: track", partial(_do, site, "track")


def _logs(shape: Shape, first_day: date, days: int, files: int) -> list[bytes]:
    count = shape.sessions_a_day * days
    sessions = plant(count, pages=shape.urls, days=days, first_day=first_day).sessions
    parts = (sessions.take(rows) for rows in np.array_split(np.arange(count), files))
    return [log_bytes(part, assets=shape.lines_a_view - 1) for part in parts]


def _ingest(site: Site, logs: list[bytes]) -> None:
    while logs:
        ingest_file(site, "access.log", BytesIO(logs.pop(0)))


def _do(site: Site, kind: str) -> None:
    job = run_here(site.jobs.get(kind=kind, state=Job.State.WAITING), handler_for(kind))
    if job.state != Job.State.DONE:
        raise RuntimeError(f"{kind}: {job.error}")


def _open(client: Client, path: str) -> None:
    if (status := client.get(path, follow=True).status_code) != 200:
        raise RuntimeError(f"{path}: {status}")
