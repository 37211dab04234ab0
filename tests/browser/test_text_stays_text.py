"""Markup and formulas in a log, or in a profile's name, stay text wherever they are shown."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import log_of
from tests.support.pages import (
    PHONE,
    SIDEWAYS,
    add_site,
    choose_log,
    csv_rows,
    download,
    wait_for_charts,
)

LINK, BOLD, FORMULA = '/<a href="x">a</a>', "/<b>bold</b>&lt;", "/=SUM(1,2)"
LONG = "/" + "long" * 100
NAME, ROBOT = "=1<b>n</b>", "=Examplebot<b>r</b>"
ROBOT_LINE = f'192.0.2.1 - - [01/Mar/2026:12:00:00 +0000] "GET / HTTP/1.1" 200 9 "-" "{ROBOT}"\n'
INJECTED = "b, a[href=x], .chart a, .chart tspan[style]"
HOME = "/sites/odd/"


@pytest.fixture(scope="module")
def odd_site(tab, demo_server):
    visits = [[LINK, BOLD, FORMULA, LONG], ["/a", "/a/b", "/a/c"]] * 40
    log = (
        log_of([[[quote(url, "/=&;") for url in visit] for visit in visits]]) + ROBOT_LINE.encode()
    )
    add_site(tab, "odd")
    with tab.expect_navigation():
        choose_log(tab, "odd.log", log)
    tab.goto("about:blank")  # that page reloads when the jobs end, in the midst of the first test
    demo_server.installation.wait_for_jobs()
    demo_server.installation.sql(
        f"UPDATE profiling_profile SET label = '{NAME}' WHERE CAST(urls AS text) LIKE '%bold%'"
    )


@pytest.fixture
def phone(odd_site, page):
    page.set_viewport_size(PHONE)
    page.goto(HOME)
    return page


def shows(phone, where, *texts):
    wait_for_charts(phone)
    for text in texts:
        expect(phone.locator(where)).to_contain_text(text)
    expect(phone.locator(INJECTED)).to_have_count(0)
    assert phone.evaluate(SIDEWAYS) <= 0


def test_in_pages_and_charts(phone):
    shows(phone, "#who", NAME)
    phone.goto(f"{HOME}profiles/")
    shows(phone, ".explorer .iciclelayer", NAME)
    phone.get_by_role("link", name=NAME).click()
    shows(phone, "#paths .sankey", LINK, BOLD, FORMULA)
    phone.locator("#apart").get_by_role("link", name=BOLD).click()
    shows(phone, "h1", BOLD)
    phone.goto(f"{HOME}pages/one/?url={LONG}")
    shows(phone, "#sources", FORMULA)
    phone.goto(f"{HOME}robots/")
    shows(phone, "main", ROBOT)


def test_in_exports(phone):
    assert f"'{NAME}" in [row[0] for row in csv_rows(phone, phone.locator("#who .export"))]
    phone.goto(f"{HOME}pages/")
    assert {LINK, BOLD, FORMULA, LONG} <= {
        row[0] for row in csv_rows(phone, phone.locator(".export"))
    }
    phone.goto(f"{HOME}robots/")
    rows = [row for link in phone.locator(".export").all() for row in csv_rows(phone, link)]
    assert any(f"'{ROBOT}" in row for row in rows)


def test_in_the_report(phone, tmp_path):
    report = tmp_path / "report.html"
    download(phone, phone.get_by_role("link", name="Download report")).save_as(report)
    phone.goto(report.as_uri())
    shows(phone, "main", NAME, LINK, BOLD, FORMULA)
