"""Keeping a web process's cache in step with the database between requests.

So the first page after an upload or a run need not wait for it, and what the database has lost
leaves the cache even if nobody opens a page.
"""

import logging
import time
from contextlib import closing, suppress

from django.db import Error, connection

from profiling.models.sites import Site
from profiling.queries.runs import current_run
from profiling.queries.store import CACHE, Store, forget_site

logger = logging.getLogger(__name__)
PAUSE_SECONDS = 5
IDLE_SECONDS = 3600
BYTES_A_SESSION = 100  # about, with its page views
DAYS_AHEAD = 730  # a year, and the one that it is compared with


class Upkeep:
    def __init__(self) -> None:
        self._asked: dict[int, float] = {}
        self._loaded: dict[int, object] = {}  # the days and the run that each site then had

    def note_use(self, site: Site) -> None:
        self._asked[site.pk] = time.monotonic()

    def run_forever(self) -> None:
        while True:
            time.sleep(PAUSE_SECONDS)
            try:
                with suppress(Error), closing(connection):  # a request will tell of an outage
                    self.refresh()
            except Exception:  # or one site's fault would end the upkeep of all
                logger.exception("The cache of sessions could not be brought up to date.")

    def refresh(self) -> None:
        for site_id in {key.site for key in CACHE.keys()}:  # noqa: SIM118
            idle = time.monotonic() - self._asked.setdefault(site_id, time.monotonic())
            if idle < IDLE_SECONDS and (site := Site.objects.filter(pk=site_id).first()):
                self._load(site)
            else:
                forget_site(site_id)
                self._asked.pop(site_id, None)
                self._loaded.pop(site_id, None)

    def _load(self, site: Site) -> None:
        """Only after a change, or sites that do not fit together would push each other out."""
        store = Store(site, current_run(site))
        state = store.plans[-1:], store.run  # reading the plans drops the blocks that are gone
        if store.plans and self._loaded.get(site.pk) != state:
            self._loaded[site.pk] = state
            store.forget_other_runs()
            first = last = max(store.plans[-1].days)
            room = CACHE.limit // BYTES_A_SESSION
            for plan in reversed(store.plans):
                room -= plan.sessions
                if room < 0 or (last - first).days >= DAYS_AHEAD:
                    break
                first = min(plan.days)
            store.facts(first, last)


UPKEEP = Upkeep()
