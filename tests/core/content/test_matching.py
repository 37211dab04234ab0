import pytest

from profiling.core.content.matching import match_pages
from profiling.core.pages.titles import site_names, trim
from profiling.core.rules import Rules
from profiling.core.sessions.inferred import InferredRules

PAGES = ["/", "/tea/", "/café", "/a.html", "/item?id=7", "/list", "/p/", "blog.shop.test/tea"]
INFERRED = InferredRules("shop.test", (("/item", "id"),))


@pytest.mark.parametrize(
    ("written", "page"),
    [
        ("https://www.shop.test", "/"),
        ("HTTP://Shop.test:8080/tea#top", "/tea/"),
        ("shop.test/tea/index.html?utm_source=x", "/tea/"),
        ("tea", "/tea/"),
        ("/TEA", "/tea/"),
        ("a.html", "/a.html"),
        ("/caf%C3%A9/", "/café"),
        ("/item?ref=x&id=7", "/item?id=7"),
        ("https://blog.shop.test/tea/", "blog.shop.test/tea"),
        ("https://other.test/tea/", None),
        ("/item?id=8", None),
        ("/list?page=2", None),
        ("/p/17", None),
    ],
)
def test_a_written_url_means_the_page_that_the_logs_name(written, page):
    rules = Rules(merge=(("/p/*", "/p/"),))
    assert match_pages([written], PAGES, INFERRED, rules)["page"].to_list() == [page]


def test_where_the_logs_name_no_host_the_files_commonest_is_the_sites():
    written = ["https://a.test/", "https://a.test/list", "https://b.test/tea/"]
    found = match_pages(written, PAGES, InferredRules(), Rules())
    assert found["page"].to_list() == ["/", "/list", None]


def test_pages_that_differ_in_case_keep_their_own_titles():
    found = match_pages(["/Red/", "/red", "/RED"], ["/Red", "/red"], INFERRED, Rules())
    assert found.rows()[:2] == [("/Red", 1), ("/red", 0)]
    assert found["page"][2] is None


@pytest.mark.parametrize("form", ["{} | Shop", "Shop - {}", "{} – Blog | Shop", "Shop: {}", "{}"])
def test_the_sites_repeated_name_is_trimmed(form):
    plain = ["Tea - green", "Cups", "E-mail us", "Workshop"]
    titles = [form.format(title) for title in plain]
    assert [trim(title, site_names(titles)) for title in titles] == plain


def test_an_ending_that_few_titles_share_stays():
    assert site_names(["A - Tea", "B - Tea", "C - Tea", "D", "E", "F", "G"]) == []
