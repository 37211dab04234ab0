import pytest

from profiling.core.pages.corrections import Corrections

PAGES = [
    *("/", "/about/", "/docs/triton/index.html", "/shop/clay-pots", "/post/2016", "/a/terms"),
    *("/b/terms", "/blog/why-compost-needs-air/", "/index.php?id=12"),
]


@pytest.mark.parametrize(
    ("broken", "meant"),
    [
        ("/About", "/about/"),
        ("/about.html", "/about/"),
        ("/about/ target=", "/about/"),
        ("/about/).", "/about/"),
        ("/abuot/", "/about/"),
        ("/docs/triton.pdf", "/docs/triton/index.html"),
        ("/products/clay_pots", "/shop/clay-pots"),
        ("/blog/why-compost-ne", "/blog/why-compost-needs-air/"),
        ("/post/2017", None),
        ("/other/2016", None),
        ("/index.php?id=13", None),
        ("/terms", None),
        ("/contact/", None),
        ("/about/", None),
    ],
)
def test_a_broken_url_is_corrected_only_where_one_page_fits(broken, meant):
    assert Corrections(PAGES).of(broken) == meant
