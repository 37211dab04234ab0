"""What every page must be in a browser, and ways to read one."""

import csv

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

PHONE = {"width": 375, "height": 800}
SIDEWAYS = "document.documentElement.scrollWidth - innerWidth"
AUDIT = """async (options) =>
    (await axe.run({ ...options, resultTypes: ["violations"], preload: false })).violations"""


def wait_for_charts(page):
    expect(page.locator(".chart:not(.drawn)")).to_have_count(0)


def check_page(page):
    """No serious accessibility finding in light or dark, and no sideways scroll on a phone."""
    wait_for_charts(page)
    wide = page.viewport_size
    page.evaluate(AXE_SCRIPT)
    findings = page.evaluate(AUDIT, {})
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    findings += page.evaluate(AUDIT, {"runOnly": ["color-contrast"]})
    assert page.evaluate(SIDEWAYS) <= 0, page.url
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(wide)
    serious = [found for found in findings if found["impact"] in ("serious", "critical")]
    assert not [(found["id"], found["nodes"][0]["html"]) for found in serious], page.url


def add_site(page, name):
    page.goto("/new-site/")
    page.fill("[name=name]", name)
    page.get_by_role("button", name="Add the site").click()
    page.wait_for_url("**/uploads/")


def choose_log(page, name, log):
    page.set_input_files("[name=files]", {"name": name, "mimeType": "text/plain", "buffer": log})


def download(page, link):
    with page.expect_download() as started:
        link.click()
    return started.value


def csv_rows(page, link):
    with download(page, link).path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
