from playwright.sync_api import expect

from tests.support.pages import wait_for_charts

RESOURCES = 'performance.getEntriesByType("resource")'
REQUESTED = f"{RESOURCES}.map((each) => each.name)"


def test_the_api_reference_works_under_the_content_security_policy(page, demo_server):
    page.goto("/api/v1/docs")
    page.get_by_text("Recommend pages for a session so far").click()
    expect(page.get_by_text("Unknown URLs are ignored")).to_be_visible()
    assert all(url.startswith(demo_server.url) for url in page.evaluate(REQUESTED))


def test_a_later_page_fetches_no_static_file_again(page):
    for _ in range(2):
        page.goto("/sites/demo/")
        wait_for_charts(page)
    (plotly,) = [url for url in page.evaluate(REQUESTED) if "plotly.min.js?v=" in url]
    assert "immutable" in page.request.head(plotly).headers["cache-control"]
    assert not page.evaluate(f"{RESOURCES}.filter((each) => each.transferSize).length")
