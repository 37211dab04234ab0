"""Killing the parts of a `Cluster` at random moments, and what it has stored in the end."""

import os
import random
import signal
import threading
import time
from collections import Counter
from contextlib import suppress
from http.client import HTTPException

import psycopg
import redis

from profiling.services.jobs.machine import is_alive

RESULTS = {
    "day": "day, sessions, page_views, robot_requests, digest",
    "session": 'visitor, start, "end", page_views, entry, referrer, device',
    "run": "first_day, last_day, sessions, unassigned, digest",
    "profile": "number, parent, name, sessions, variance, urls::text, colour",
    "trackedday": "day, sessions",
    "checkpoint": "md5(state)",
    "sighting": "number, remembered, name, weight",
    "pagelist": "url, sessions, entries::text",
    "missinglink": "source, target, clicks_saved",
    "association": "source, target, sessions",
}
RUNNING = "SELECT kind, pid FROM profiling_job WHERE state = 'running' ORDER BY id"
PARTS = {"ingest": "parse", "auto_run": "portion"}
NO_PID = 2**22
UNFINISHED = "SELECT 1 FROM profiling_job WHERE state IN ('waiting', 'running')"


def stored_results(cluster):
    return {
        table: Counter(cluster.installation.sql(f"SELECT {columns} FROM profiling_{table}"))
        for table, columns in RESULTS.items()
    }


def restart(program):
    program.kill()
    program.start()


class Faults:
    """Does harm only while there is work under way, and counts what was running at the time."""

    def __init__(self, cluster, seed):
        self.cluster, self.random = cluster, random.Random(seed)
        self.done, self.during, self.deck = Counter(), Counter(), []

    def worker_with(self, pid):
        with suppress(ProcessLookupError):
            group = os.getpgid(pid)
            return next((w for w in self.cluster.workers if w.process.pid == group), None)
        return None

    def kill_a_worker(self, pid):
        restart(self.worker_with(pid) or self.random.choice(self.cluster.workers))

    def kill_a_job(self, pid):
        if self.worker_with(pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        else:
            self.kill_a_worker(pid)

    def restart_redis(self, pid):
        """It keeps nothing on disk, so its messages are lost."""
        restart(self.cluster.redis)

    def crash_postgres(self, pid):
        self.cluster.postgres.stop()
        self.cluster.postgres.start()

    def kill_the_web_server(self, pid):
        restart(self.cluster.web)

    def strike(self, kind, pid):
        if not self.deck:
            self.deck = [self.kill_a_worker, self.kill_a_job]
            self.deck += [self.restart_redis, self.crash_postgres, self.kill_the_web_server]
            self.random.shuffle(self.deck)
        kills = [self.kill_a_worker, self.kill_a_job]
        fault = self.random.choice(kills) if kind in PARTS.values() else self.deck.pop()
        fault(pid)
        self.done[fault.__name__] += 1
        self.during[kind] += 1
        self.double_a_message()

    def double_a_message(self):
        with redis.Redis.from_url(self.cluster.redis.url) as link:
            if message := link.lindex("webmine", 0):
                link.lpush("webmine", message)

    def upload(self, log):
        """Send a log, again if that fails as a script would, and strike each stage once.

        No oftener, since a job that is cut off five times is rightly given up.
        """
        sending = threading.Thread(target=self.send, args=[log], daemon=True)
        sending.start()
        struck, moments = set(), {}
        while sending.is_alive() or self.ask(UNFINISHED):
            time.sleep(0.02)
            running = {kind: pid for kind, pid in self.ask(RUNNING) if is_alive(pid)}
            if sending.is_alive() and not running:
                running["receiving"] = NO_PID
            for kind in sorted(self.targets(running.keys()) - struck):
                pause = 0 if kind in PARTS.values() else self.random.uniform(0, 0.3)
                if time.monotonic() >= moments.setdefault(kind, time.monotonic() + pause):
                    struck.add(kind)
                    self.strike(kind, running[kind])
                    break
        self.cluster.installation.wait_for_jobs()

    def targets(self, kinds):
        """Parts are brief, so nothing else is struck while the first of a kind is awaited."""
        awaited = {PARTS[kind] for kind in kinds & PARTS.keys()} - self.during.keys()
        return awaited & kinds if awaited else set(kinds)

    def send(self, log):
        for _ in range(100):
            with suppress(OSError, HTTPException):
                return self.cluster.upload(log)
            time.sleep(0.3)
        raise TimeoutError("The upload never went through")

    def ask(self, query):
        with suppress(psycopg.OperationalError):
            return self.cluster.installation.sql(query)
        return []
