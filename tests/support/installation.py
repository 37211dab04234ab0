"""WebMine as an admin runs it: commands, `webmine serve` and `webmine worker`."""

import os
import sqlite3
import subprocess
from contextlib import closing, suppress
from urllib.request import urlopen

import psycopg

from tests.support.programs import WEBMINE, Program, free_port, wait_until

USERNAME, PASSWORD = "admin", "a long test password"


class Installation:
    """A data folder, with its database and broker. Both are the defaults unless given."""

    def __init__(self, folder, database_url="", broker_url="", **environment):
        self.folder, self.home, self.database_url = folder, folder / "home", database_url
        folder.mkdir(exist_ok=True)
        self.environment = {
            **os.environ,
            "WEBMINE_HOME": str(self.home),
            "WEBMINE_URL": "",
            "DATABASE_URL": database_url,
            "CELERY_BROKER_URL": broker_url,
            "DJANGO_SUPERUSER_USERNAME": USERNAME,
            "DJANGO_SUPERUSER_PASSWORD": PASSWORD,
            **environment,
        }

    def run(self, *arguments, check=True, **options):
        command = [*WEBMINE, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, capture_output=True, encoding="utf-8", **options
        )
        if check and done.returncode:
            raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
        return done

    def program(self, *arguments):
        """A command that runs until it is stopped; use it in a `with`."""
        log = self.folder / f"{arguments[0]}.log"
        return Program([*WEBMINE, *arguments], log, env=self.environment)

    def serve(self, *options):
        return Server(self, *options)

    def python(self, code):
        """What some code prints when it runs with the site's settings."""
        return self.run("shell", "--no-imports", "-c", code).stdout.strip()

    def sql(self, query):
        if self.database_url:
            link = psycopg.connect(self.database_url, autocommit=True)
        else:
            link = sqlite3.connect(self.home / "webmine.sqlite3", timeout=60, isolation_level=None)
        with closing(link):
            cursor = link.execute(query)
            return cursor.fetchall() if cursor.description else []

    def wait_for_jobs(self, seconds=300):
        """Until none waits or runs. A failed one is an error."""
        unfinished = "SELECT 1 FROM profiling_job WHERE state IN ('waiting', 'running')"
        wait_until(lambda: not self.sql(unfinished), seconds)
        if failed := self.sql("SELECT kind, error FROM profiling_job WHERE state = 'failed'"):
            raise RuntimeError(f"Jobs failed: {failed}")


class Server(Program):
    def __init__(self, installation, *options, webmine=WEBMINE):
        port = free_port()
        self.installation, self.url = installation, f"http://127.0.0.1:{port}"
        super().__init__(
            [*webmine, "serve", "--port", port, *options],
            installation.folder / "serve.log",
            env=installation.environment,
            cwd=installation.folder,
        )

    def is_ready(self):
        with suppress(OSError), urlopen(f"{self.url}/healthz", timeout=5):
            return True
        return False
