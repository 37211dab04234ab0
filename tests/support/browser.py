"""The system's Chromium, driven by Playwright."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.installation import PASSWORD, USERNAME
from tests.support.programs import find

CHROMIUM = find("chromium") or find("chromium-browser") or find("google-chrome")
PATIENCE = 120_000  # ms; a first job may have to compile


@contextmanager
def chromium():
    expect.set_options(timeout=30_000)  # its own 5 s are too few on a busy machine
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


def sign_in(page, url, username=USERNAME, password=PASSWORD):
    page.goto(url)
    page.fill("[name=username]", username)
    page.fill("[name=password]", password)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")
