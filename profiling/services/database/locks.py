"""Taking turns: on one site, or on anything that has a name."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import sha256

from django.conf import settings
from django.db import Error, connection

from profiling.models.sites import Site


def lock_site(site_id: int) -> Site:
    """Until the transaction ends. Others may still add rows that point to the site."""
    return Site.objects.select_for_update(no_key=True).get(pk=site_id)


@contextmanager
def alone(name: str) -> Iterator[None]:
    """One thread at a time, among all that share the database. A dead one holds nothing.

    Take it before a transaction, never inside: its holder may be waiting for SQLite's write lock.
    """
    lock: AbstractContextManager[None]
    lock = _file_lock(name) if connection.vendor == "sqlite" else _advisory_lock(name)
    with lock:
        yield


@contextmanager
def _file_lock(name: str) -> Iterator[None]:
    path = settings.WEBMINE_HOME / f"{name}.lock"
    while True:
        with path.open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if not os.fstat(file.fileno()).st_nlink:  # the last holder has removed this one
                continue
            try:
                yield
            finally:
                path.unlink(missing_ok=True)
            return


@contextmanager
def _advisory_lock(name: str) -> Iterator[None]:
    number = int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [number])
    try:
        yield
    finally:
        # A lost connection has given the lock up already.
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [number])
