"""A shop on Next.js' App Router, as a production build."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.studies.clicks.nginx import Server, proxy_to
from benchmarks.studies.clicks.pictures import write_pictures
from benchmarks.studies.clicks.visitors import Site
from tests.support.programs import free_port

SOURCE = Path(__file__).parent / "sites" / "next"
INSTALL = ["npm", "install", "--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts"]
NEXT = ["node", "node_modules/next/dist/bin/next"]


@contextmanager
def next_site(folder: Path) -> Iterator[Site]:
    shutil.copytree(SOURCE, folder)
    content = json.loads((folder / "content.json").read_text())
    names = ["hero", "team", *content["products"], *content["posts"]]
    write_pictures(folder / "public", ["favicon.ico", *(f"images/{name}.png" for name in names)])
    environment = os.environ | {"NEXT_TELEMETRY_DISABLED": "1"}
    for command in (INSTALL, [*NEXT, "build"]):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=folder, env=environment)
    port = free_port()
    start = [*NEXT, "start", "--hostname", "127.0.0.1", "--port", port]
    entrances = ["/", "/products"]
    entrances += [f"/products/{slug}" for slug in content["products"]]
    entrances += [f"/blog/{slug}" for slug in content["posts"]]
    with Server(start, port, folder / "log", cwd=folder, env=environment) as server:
        yield Site("next", proxy_to(server), entrances)
