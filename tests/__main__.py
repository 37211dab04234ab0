"""Runs the suite on each database that this machine has: `python -m tests [pytest options]`."""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.support.browser import CHROMIUM
from tests.support.programs import find
from tests.support.servers import Postgres

PARTS = {"PostgreSQL": find("initdb"), "Redis": find("redis-server"), "Chromium": CHROMIUM}
NO_CORE = ["--override-ini=testpaths=tests", "--ignore=tests/core"]  # which knows no database
LOWEST_PRIORITY = 19


def pytest(options, database_url="", **how):
    environment = {**os.environ, "TEST_DATABASE_URL": database_url}
    return subprocess.run([sys.executable, "-m", "pytest", *options], env=environment, **how)


def on_sqlite(options):
    print("\nTests on SQLite", flush=True)
    return pytest(options)


def on_postgresql(options, **how):
    with Postgres() as server:
        return pytest([*NO_CORE, *options], server.url, **how)


def on_both(options):
    """At once, since many tests wait for a server and would leave a core idle."""
    kept = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with ThreadPoolExecutor() as threads:
        meanwhile = threads.submit(on_postgresql, options, **kept)
        first = on_sqlite(options)
        print("\nTests on PostgreSQL", flush=True)
        print(meanwhile.result().stdout)
    return first.returncode or meanwhile.result().returncode


def main():
    parser = argparse.ArgumentParser(prog="python -m tests", allow_abbrev=False)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], help="Default: both.")
    asked, options = parser.parse_known_args()
    missing = ", ".join(name for name, found in PARTS.items() if not found)
    is_needed = os.environ.get("CI") or (asked.database == "postgresql" and not PARTS["PostgreSQL"])
    if missing and is_needed:
        sys.exit(f"Not installed: {missing}")
    os.nice(LOWEST_PRIORITY)  # workers lower theirs, and would starve beside the other tests
    if asked.database == "postgresql":
        status = on_postgresql(options).returncode
    elif asked.database == "sqlite" or not PARTS["PostgreSQL"]:
        status = on_sqlite(options).returncode
    else:
        status = on_both(options)
    if missing:
        print(f"Left out, as they are not installed: the tests that need {missing}.")
    sys.exit(status)


if __name__ == "__main__":
    main()
