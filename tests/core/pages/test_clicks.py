import json
from datetime import timedelta

import pytest

from tests.support.intake import FIREFOX, SITE, START, address, line, read, urls, visit


def fetch(target, at, page, **fields):
    return line(target, at=at, referrer=f"{SITE}{page}", **fields)


def by_many(script, count=10):
    """The same requests, each a target, a second and the page that sends it, by several people."""
    return [
        each
        for who in range(count)
        for each in (
            *visit("/", at=1000 * who, who=who),
            *(fetch(target, 1000 * who + at, page, who=who) for target, at, page in script),
        )
    ]


def clicks(lines):
    return read(lines).clicks().select("url", "previous").rows()


BACKGROUND = {
    "a fragment": [("/parts/footer.html", 1, "/")],
    "a slow fragment": [("/parts/footer.html", 3, "/")],
    "related posts": [("/?related=1", 3, "/")],
    "a call to the API": [("/api/cart", 20, "/")],
    "a font with an odd name": [("/media/4f9a21c7", 9, "/site.css")],
    "a service worker's cache": [("/offline.html", 5, "/sw.js"), ("/about", 5, "/sw.js")],
    "a heartbeat": [("/alive", 15 * n, "/") for n in range(1, 6)],
    "a frame": [("/embed/map.html", 1, "/"), ("/map.png", 1, "/embed/map.html")],
    "a call that a click sets off": [("/stock/7", 20, "/"), ("/more.png", 31, "/")],
    "prefetches": [(f"/{n}?_rsc=k", 9, "/") for n in range(3)],
}


@pytest.mark.parametrize("kind", BACKGROUND)
def test_what_a_page_fetches_is_no_page(kind):
    assert urls(by_many(BACKGROUND[kind]) + visit("/a", at=20_000, who=99)) == [*["/"] * 10, "/a"]


@pytest.mark.parametrize(
    "script",
    [
        [("/thanks", 20, "/")],  # the last page, with no assets of its own
        [("/thanks", 1, "/"), ("/next", 30, "/thanks")],  # where the home page forwards
    ],
)
def test_a_page_that_nobody_arrives_on_is_still_a_page(script):
    assert urls(by_many(script)).count("/thanks") == 10


@pytest.mark.parametrize(
    "script",
    [
        [("/jobs/1", 20, "/"), ("/jobs/2", 51, "/"), ("/jobs/3", 70, "/")],  # by the Back button
        [("/lazy.png", 20, "/"), ("/jobs/1", 20, "/")],
        [("/pixel.gif", 20, "/"), ("/jobs/1", 21, "/"), ("/poll.json", 21, "/")],
    ],
)
def test_a_click_needs_no_assets_and_no_quiet_moment(script):
    clicked = [target for target, _, _ in script if target.startswith("/jobs")]
    assert urls(by_many(script)) == ["/", *clicked] * 10


@pytest.mark.parametrize("entry", ["/", "/a"])
def test_a_site_that_cuts_its_referrers_keeps_its_clicks(entry):
    def trail(who):
        pages = ["/" if who % 2 else entry, "/b", "/c"]
        own = {"who": who, "agent": f"{FIREFOX}{who // 2 % 4}"}
        for step, page in enumerate(pages):
            at = 10 * who + 30 * step + step**2
            yield line(page, at=at, referrer=f"{SITE}/" if step else "-", **own)
            yield fetch(f"{page}.png", at + 1, "/", **own)

    receipt = read([each for who in range(40) for each in trail(who)]).receipt
    assert (receipt.page_views, receipt.warnings) == (120, [])


def test_a_page_may_be_named_like_a_script():
    assert urls(visit("/", "/topics/vue.js", "/about")) == ["/", "/topics/vue.js", "/about"]


def test_a_cached_page_that_is_named_at_once_keeps_its_url():
    lines = [
        *visit("/"),
        fetch("/_nuxt/entry.js", 1, "/"),
        fetch("/pricing", 20, "/sw.js"),
        fetch("/_nuxt/pricing.js", 20, "/pricing"),
        *visit("/later", at=9000, who=2),
    ]
    assert urls(lines) == ["/", "/pricing", "/later"]


def test_a_habit_is_no_heartbeat():
    lines = [each for hour in range(5) for each in visit("/", "/offer", at=3600 * hour)]
    assert urls(lines) == ["/", "/offer"] * 5


def test_a_form_leads_to_its_answer():
    sent = fetch("/contact", 20, "/", method="POST", status=303)
    assert urls([*visit("/"), sent, fetch("/thanks", 20, "/")]) == ["/", "/thanks"]


def test_documentation_under_api_is_pages():
    assert urls(visit("/api/intro", "/api/users", "/about")) == [
        "/api/intro",
        "/api/users",
        "/about",
    ]


ROUTES = [
    ("/pots?_rsc=1k9", "/pots"),
    ("/_next/data/b7Xq/pots.json?slug=pots", "/pots"),
    ("/pots/__data.json?x-sveltekit-invalidated=01", "/pots"),
    ("/pots/_payload.json?af76", "/pots"),
    ("/page-data/pots/page-data.json", "/pots/"),
]


@pytest.mark.parametrize(("route", "page"), ROUTES)
def test_a_route_is_a_page_view_only_once_it_is_shown(route, page):
    prefetched = [*visit("/"), fetch(route, 1, "/")]
    assert urls(prefetched) == ["/"]
    shown = read([*prefetched, fetch("/pot.jpg", 40, page)]).clicks()
    assert shown.select("url", "previous").rows() == [("/", ""), (page, "/")]
    assert shown["time"][1] == START + timedelta(seconds=40)
    assert urls([*visit("/"), fetch(route, 40, "/")]) == ["/", page]


def test_an_app_shows_pages_that_it_never_fetches():
    trail = [
        fetch("/team.png", 20, "/about"),
        fetch("/api/cart", 40, "/"),
        fetch("/a.png", 41, "/"),
    ]
    app = fetch("/_nuxt/entry.js", 1, "/")
    assert clicks([*visit("/"), app, *trail]) == [("/", ""), ("/about", "/"), ("/", "/about")]
    assert urls([*visit("/"), app, *trail], exclude=("/about",)) == ["/", "/"]
    assert urls([*visit("/"), *trail]) == ["/"]


def test_views_within_a_second_follow_their_referrers():
    lines = [fetch("/a", 0, "/b"), fetch("/b", 0, "/c"), line("/c"), fetch("/end", 30, "/a")]
    assert clicks(lines) == [("/c", ""), ("/b", "/c"), ("/a", "/b"), ("/end", "/a")]


def test_a_view_keeps_the_page_that_it_came_from_under_any_of_the_sites_names():
    lines = [
        *visit("/a", "/b"),
        fetch("/c", 60, "/a"),  # after the Back button
        line("/d", at=90, referrer="http://www.old-name.example/c"),
        line("/e", at=99, referrer="http://elsewhere.example/news"),
    ]
    found = read(lines).clicks()
    assert found["previous"].to_list() == ["", "/a", "/a", "/c", ""]
    assert found["referrer"].to_list() == ["", "", "", "", "elsewhere.example"]


@pytest.mark.parametrize(
    ("target", "headers", "is_page"),
    [
        ("/odd", {"sent_http_content_type": "font/woff2"}, False),
        ("/odd", {"sent_http_content_type": "application/json"}, False),
        ("/odd", {"http_sec_fetch_dest": "iframe"}, False),
        ("/odd", {"http_sec_fetch_dest": "empty"}, False),
        ("/odd", {"http_sec_fetch_dest": "document", "http_sec_purpose": "prefetch"}, False),
        ("/odd", {"http_sec_fetch_dest": "document"}, True),
        (
            "/Node.js",
            {"http_sec_fetch_dest": "document", "sent_http_content_type": "text/html"},
            True,
        ),
    ],
)
def test_logged_headers_say_what_was_asked_for(target, headers, is_page):
    request = {"remote_addr": address(1), "time": f"{START:%FT%TZ}", "http_user_agent": FIREFOX}
    found = urls([json.dumps(request | {"request_uri": target} | headers) + "\n"])
    assert found == [target] * is_page


def test_peoples_errors_are_kept_with_the_page_that_links_there():
    lines = [
        *visit("/"),
        fetch("/manual.pdf", 20, "/", status=404),
        fetch("/logo.png", 1, "/", status=404),
        line("/.env", who=2, status=404),
    ]
    errors = read(lines).errors().select("url", "status", "previous", "is_asset")
    assert errors.rows() == [("/logo.png", 404, "/", True), ("/manual.pdf", 404, "/", False)]
