"""The robots: wget, and a script that passes for people sent by Google."""

import os
import re
import subprocess
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from random import Random

from benchmarks.studies.clicks.visitors import GOOGLE, Visitor
from tests.support.programs import find

LINK = re.compile(r'<a [^>]*?href="(/[^"#]*)"')
SERVER_SAID_NO = 8  # wget's status after any 404, as for a missing robots.txt


def wget(robot: Visitor, door: int) -> None:
    """With no agent it is open about what it is. With one it also slows down and ignores rules."""
    command = [find("wget"), "--no-config", "--recursive", "--adjust-extension", "--quiet"]
    if robot.agent:
        command += [
            f"--user-agent={robot.agent}",
            "--wait=0.5",
            "--random-wait",
            "-e",
            "robots=off",
        ]
    environment = {"PATH": os.environ["PATH"], "http_proxy": f"http://127.0.0.1:{door}"}
    with tempfile.TemporaryDirectory(prefix="webmine-wget-") as folder:
        done = subprocess.run([*command, robot.site.origin], cwd=folder, env=environment)
    if done.returncode != SERVER_SAID_NO:
        done.check_returncode()


def script(robot: Visitor, door: int) -> None:
    """One address of many: it follows a few links at a reader's pace, and loads nothing else."""
    random, site = Random(robot.seed), robot.site
    url, referrer = random.choice(site.entrances), GOOGLE
    for _ in range(random.randint(1, 7)):
        headers = {"User-Agent": robot.agent, "Referer": referrer, "Accept": "text/html,*/*;q=0.8"}
        with closing(HTTPConnection("127.0.0.1", door, timeout=120)) as connection:
            connection.request("GET", site.origin + url, headers=headers)
            html = connection.getresponse().read().decode()
        referrer = site.origin + url
        url = random.choice([link for link in LINK.findall(html) if link != url])
        time.sleep(random.uniform(1, 8))
