"""People: each reads, scrolls and clicks in a fresh context of Chromium."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from random import Random
from urllib.parse import urlsplit

from playwright.async_api import Browser, Page, async_playwright

from benchmarks.studies.clicks.truth import Click
from benchmarks.studies.clicks.visitors import GOOGLE, Site, Visitor
from tests.support.browser import CHROMIUM, PATIENCE

PAUSE = (3, 10)  # seconds on a page
CLICKS = (0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12)  # after landing; some leave at once
REFERRERS = (None, None, GOOGLE, GOOGLE, "https://www.bing.com/")
WINDOWS = ((1280, 720), (1366, 650), (1440, 800), (1536, 730))
LINKS_TO_OTHER_PAGES = """links => links.flatMap((link, number) =>
    link.origin === location.origin && link.pathname !== location.pathname && link.checkVisibility()
        ? [[number, link.pathname]] : [])"""


@asynccontextmanager
async def browser_for(sites: Sequence[Site]) -> AsyncIterator[Browser]:
    origins = ",".join(site.origin for site in sites)
    arguments = [
        "--disable-quic",
        "--disable-gpu",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # nothing leaves the machine
        # As over HTTPS: otherwise there are no service workers and no Sec-Fetch headers.
        f"--unsafely-treat-insecure-origin-as-secure={origins}",
    ]
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)


async def visit(browser: Browser, person: Visitor, door: int) -> list[Click]:
    random, site = Random(person.seed), person.site
    width, height = random.choice(WINDOWS)
    async with await browser.new_context(
        proxy={"server": f"http://127.0.0.1:{door}"},
        user_agent=person.agent,
        viewport={"width": width, "height": height},
    ) as context:
        context.set_default_timeout(PATIENCE)
        page = await context.new_page()
        referrer = random.choice(REFERRERS)
        url = random.choice(site.entrances) if referrer else "/"
        clicks = [Click(time.time(), person.address, url, landing=True)]
        await page.goto(site.origin + url, referer=referrer)
        await read(page, random)
        for _ in range(random.choice(CLICKS)):
            clicks.append(Click(*await click(page, person, random), landing=False))
            await read(page, random)
        return clicks


async def read(page: Page, random: Random) -> None:
    scrolls = random.randint(0, 3)
    pause = random.uniform(*PAUSE) / (scrolls + 1)
    await asyncio.sleep(pause)
    for _ in range(scrolls):
        await page.mouse.wheel(0, random.randint(200, 700))
        await asyncio.sleep(pause)


async def click(page: Page, person: Visitor, random: Random) -> tuple[float, str, str]:
    links = page.locator("a[href]")
    number, url = random.choice(await links.evaluate_all(LINKS_TO_OTHER_PAGES))
    # A hand rests on a link before it clicks, and some routers prefetch then.
    await links.nth(number).hover()
    await asyncio.sleep(random.uniform(0.2, 0.6))
    clicked = time.time()
    await links.nth(number).click()
    await page.wait_for_url(lambda shown: urlsplit(shown).path == url)
    await page.mouse.move(5, 300)  # off whichever link is now in that place
    return clicked, person.address, url
