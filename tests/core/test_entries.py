from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from profiling.core.entries import misspelt, understand
from profiling.core.errors import InputError
from profiling.core.rules import Rules

HOSTS = ["shop.example.com", "intranet"]
UNDERSTOOD = {
    "exclude": {
        "/admin/*": "/admin/*",
        "https://shop.example.com/admin/*": "shop.example.com/admin/*",
        "HTTP://me@WWW.Shop.Example.com:8443/a": "shop.example.com/a",
        "//shop.example.com/a": "shop.example.com/a",
        "www.shop.example.com/a": "shop.example.com/a",
        "https://shop.example.com/": "shop.example.com/",
        "staging.example.com": "staging.example.com/*",
        "*.example.com/a": "*.example.com/a",
        "https://*/a": "/a",
        "https://bücher.example/a": "xn--bcher-kva.example/a",
        "http://192.0.2.1:8000/a": "/a",
        "http://localhost/a": "/a",
        "intranet/a": "intranet/a",
        "help/*": "/help/*",
        "./help/*": "/help/*",
        "//help//*": "/help/*",
        '"/help/*"': "/help/*",
        "admin*": "/admin*",
        "wp-login.php": "/wp-login.php",
        "index.php?page=*": "/index.php?page=*",
        "v1.2/*": "/v1.2/*",
        ".well-known/*": "/.well-known/*",
        ".pdf": "*.pdf",
        "*.map": "*.map",
        "*": "*",
        "?preview=*": "*?preview=*",
        "preview=*": "*preview=*",
        "/caf%C3%A9/*": "/café/*",
        "/cafe\u0301/*": "/café/*",
        "*caf%c3%a9*": "*café*",
        "/a%20b": "/a b",
        "/tags/C%23%2f%3f%25%2a": "/tags/C%23%2F%3F%25%2A",
        "/a%0a%ea": "/a%0A%EA",
        "/go?to=http://a//b": "/go?to=http://a//b",
    },
    "merge": {
        "https://shop.example.com/a/* -> https://shop.example.com/a/": (
            "shop.example.com/a/*",
            "/a/",
        ),
        "caf%C3%A9/*→caf%C3%A9/": ("/café/*", "/café/"),
        "/a -> https://blog.example.com": ("/a", "blog.example.com/"),
    },
    "hosts": {
        "https://www.Shop.example.com:443/a,b?c": "shop.example.com",
        "shop.example.com.": "shop.example.com",
        ".example.com": "*.example.com",
    },
    "exclude_referrers": {"http://www.Spam.example/?a=1": "spam.example", "*seo*": "*seo*"},
    "exclude_addresses": {
        "192.0.2.1/32": "192.0.2.1",
        "192.0.2.1:443": "192.0.2.1",
        "192.0.2.77 / 24": "192.0.2.0/24",
        "192.0.2.0/255.255.255.0": "192.0.2.0/24",
        "192.0.2.0 - 192.0.2.127": "192.0.2.0/25",
        "10.*": "10.0.0.0/8",
        "192.168.*.*": "192.168.0.0/16",
        "::ffff:192.0.2.1": "192.0.2.1",
        "[2001:DB8:0::1]:443": "2001:db8::1",
        "fe80::1%eth0": "fe80::1",
        "2001:db8::5/64": "2001:db8::/64",
    },
    "keep_parameters": {"?lang=en": "lang", "lang=": "lang", "/list?f%C3%BCr=2": "für"},
    "robot_agents": {
        "User-Agent: Our  App/*": "Our App/*",
        '"Probe from 192.0.2.1"': '"Probe from *"',
    },
}
REFUSED = {
    "exclude": ["^/admin/.*$", "\\admin\\*", "/a/*, /b/*", "/a/*,/b/*", "/app#/a", "https:///"],
    "merge": ["/a", "/a -> ", "/a -> /b -> /c", "/a/* -> /b/*"],
    "hosts": ["/admin/*", "192.0.2.1", "localhost", "*", "https://"],
    "exclude_referrers": ["*", "*.*", "semalt", "/a"],
    "exclude_addresses": [
        *("office", "192.0.2", "192.0.2.256", "10.0.0.0/7", "*", "192.0.2.9-192.0.2.1"),
        *("2001:db8::/31", "2001:db8::/65", "192.0.2.1-::1"),
        "1.0.0.0/8 2.0.0.0/8 3.0.0.0/8 2001:db8::/32 2001:db9::/32",
    ],
    "drop_parameters": ["/list", "?a=1&b=2", "="],
    "people_agents": ["192.0.2.1"],
    "log_formats": ["%h %t"],
    "ignored_reasons": ["whim"],
}


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [(name, *pair) for name, pairs in UNDERSTOOD.items() for pair in pairs.items()],
)
def test_what_people_type_is_understood(name, typed, meant):
    assert understand(name, [typed], Rules(), HOSTS) == (meant,)
    assert not misspelt(Rules(**{name: (meant,)}), HOSTS)


@pytest.mark.parametrize(("name", "typed"), [(n, t) for n, all_ in REFUSED.items() for t in all_])
def test_what_cannot_be_understood_is_refused(name, typed):
    with pytest.raises(InputError):
        understand(name, [typed], Rules(), HOSTS)


def test_a_line_may_hold_several_hosts():
    assert understand("hosts", ["a.example, b.example"], Rules(), ()) == ("a.example", "b.example")


def test_a_host_that_the_logs_leave_out_is_dropped():
    typed, hosts = ["https://shop.example.com/a", "stray.example/b"], ["", "stray.example"]
    assert understand("exclude", typed, Rules(), hosts) == ("/a", "stray.example/b")
    with pytest.raises(InputError, match="name no hosts"):
        understand("exclude", ["shop.example.com"], Rules(), hosts)


PIECES = [*"/*.:?&=%-,[]@\"' é\t\ud800", "https://", "a", "com", "1", "192.0.2.1", "::", "->", "%2"]


@settings(deadline=None)
@given(st.sampled_from(sorted(UNDERSTOOD)), st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_text_is_understood_or_refused(name, pieces):
    with suppress(InputError):
        understand(name, ["".join(pieces)], Rules(), ["", "a.com"])
