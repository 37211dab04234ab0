"""The shop's robots: crawlers that give their names, a scraper and a scanner that do not."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from profiling.core.durations import DAY_SECONDS, HOUR_SECONDS
from profiling.core.synthetic import shop
from profiling.core.synthetic.log import DESKTOPS, Request
from profiling.core.synthetic.planted import midnight

_PAGES = sorted({*shop.OTHER_PAGES, *shop.LANDINGS, *(u for g in shop.GROUPS for u in g.urls)})
_CRAWLERS = (
    "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
    "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
    "Mozilla/5.0 (compatible; AhrefsBot/7.0; +http://ahrefs.com/robot/)",
)
_PROBES = ["/wp-login.php", "/.env", "/xmlrpc.php", "/phpmyadmin/", "/.git/config", "/admin.php"]
# Visitor numbers, above every person's.
_FIRST_CRAWLER = 4_000_000
_SCRAPER = _FIRST_CRAWLER + 10
_FIRST_SCANNER = _FIRST_CRAWLER + 20


def robot_requests(first_day: date, day: int, random: np.random.Generator) -> Iterator[Request]:
    def sweep(
        robot: int, agent: str, urls: list[str], pause: int = 1, status: int = 200
    ) -> Iterator[Request]:
        start = midnight(first_day) + day * DAY_SECONDS
        start += int(random.integers(DAY_SECONDS - HOUR_SECONDS))
        for step, url in enumerate(urls):
            yield Request(start + step * pause, robot, agent, url, status, referrer="-")

    for crawler, agent in enumerate(_CRAWLERS, _FIRST_CRAWLER):
        urls = random.choice(_PAGES, random.integers(8, 40), replace=False).tolist()
        yield from sweep(crawler, agent, ["/robots.txt", *urls], pause=40)
    if day % 7 == 2:
        yield from sweep(_SCRAPER, DESKTOPS[0], _PAGES)
    if day % 4 == 1:
        yield from sweep(_FIRST_SCANNER + day, DESKTOPS[2], ["/"])
        yield from sweep(_FIRST_SCANNER + day, DESKTOPS[2], _PROBES, status=404)
