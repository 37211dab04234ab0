"""Sends people and crawlers to sites at the same time, and keeps the logs and the truth."""

import asyncio
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.studies.clicks import crawlers
from benchmarks.studies.clicks.nginx import Nginx
from benchmarks.studies.clicks.people import browser_for, visit
from benchmarks.studies.clicks.truth import Click, write_truth
from benchmarks.studies.clicks.visitors import Site, Visitor, visitors

PEOPLE, SCRIPT_ADDRESSES = 30, 20  # for each site
PEOPLE_AT_ONCE, CRAWLERS_AT_ONCE = 12, 6

Crawl = tuple[Callable[[Visitor, int], None], Visitor]


def record(sites: Sequence[Site], seed: int, kept: Path) -> None:
    """Leaves a recording in `kept / site.name` for each site."""
    people: list[Visitor] = []
    crawls: list[Crawl] = []
    for site in sites:
        cast = visitors(site, seed)
        people += islice(cast, PEOPLE)
        crawls += [(crawlers.wget, replace(next(cast), agent="")), (crawlers.wget, next(cast))]
        crawls += [(crawlers.script, robot) for robot in islice(cast, SCRIPT_ADDRESSES)]
    Random(seed).shuffle(people)
    Random(seed).shuffle(crawls)
    with tempfile.TemporaryDirectory(prefix="webmine-nginx-") as temporary:
        nginx = Nginx(Path(temporary), sites, people + [robot for _, robot in crawls])
        with nginx, ThreadPoolExecutor(CRAWLERS_AT_ONCE) as pool:
            crawling = [pool.submit(crawl, robot, nginx.door(robot)) for crawl, robot in crawls]
            visits = asyncio.run(send(people, sites, nginx))
            for each in crawling:
                each.result()
        for site in sites:
            shutil.copytree(Path(temporary, site.name), kept / site.name, dirs_exist_ok=True)
            own = (made for who, made in zip(people, visits, strict=True) if who.site is site)
            write_truth(kept / site.name, (click for made in own for click in made))


async def send(people: Sequence[Visitor], sites: Sequence[Site], nginx: Nginx) -> list[list[Click]]:
    room = asyncio.Semaphore(PEOPLE_AT_ONCE)
    async with browser_for(sites) as browser:

        async def in_turn(number: int, person: Visitor) -> list[Click]:
            await asyncio.sleep(number)  # or the first would all land in one second
            async with room:
                return await visit(browser, person, nginx.door(person))

        return await asyncio.gather(*(in_turn(*each) for each in enumerate(people)))
