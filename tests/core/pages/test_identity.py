import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiling.core.errors import InputError
from profiling.core.rules import MAX_ENTRIES, MAX_ENTRY_LENGTH, Rules
from tests.support.intake import DAY, crowd, line, read, urls, visit


@pytest.mark.parametrize(
    ("target", "url"),
    [
        ("/plants/h%C3%AAtre", "/plants/hêtre"),
        ("/plants/he%CC%82tre", "/plants/hêtre"),
        ("/50%2525", "/50%2525"),
        ("/tags/C%23%2fx%3f", "/tags/C%23%2Fx%3F"),
        ("/wiki/It%27s_%28so%29", "/wiki/It's_(so)"),
        ("/a%0d%0ab%ff", "/a%0D%0Ab%FF"),
        ("/seed+soil", "/seed+soil"),
        ("//plants///fern/", "/plants/fern/"),
        ("/tools/./spade/../rake", "/tools/rake"),
        ("/tools/..", "/"),
        ("/cart;jsessionid=A1B2?step=2#top", "/cart"),
        ("/guide.pdf", "/guide.pdf"),
    ],
)
def test_a_url_is_decoded_and_normalised_once(target, url):
    assert urls([line(target)]) == [url]


@pytest.mark.parametrize(
    "target",
    ["/a.CSS?v=2", "/font.eot?", "/feed/", "/?wc-ajax=cart", "/_next/image?url=a", "/sitemap.xml"],
)
def test_what_people_do_not_open_is_no_page(target):
    assert urls([*visit("/"), line(target, at=5)]) == ["/"]


@given(st.text("/.%?&=;#+aA20fé*", max_size=20))
def test_any_target_is_accounted_for(text):
    receipt = read([line(f"/{text}"), line(referrer=text, who=2)], keep_parameters=("*",)).receipt
    assert sum(receipt.counts.values()) == 2


def test_a_parameter_whose_values_many_visitors_share_names_pages():
    lines = crowd(target=lambda n: f"/plant?utm_source=s{n % 9}&ix={n % 40}&sid={n % 7}")
    assert read(lines).inferred.parameters == (("/plant", "ix"),)
    assert urls(lines)[0] == "/plant?ix=0"


def test_evidence_for_a_parameter_adds_up_over_quiet_days():
    lines = [line(f"/plant?ix={n % 40}", at=n // 10 * DAY, who=n) for n in range(250)]
    assert read(lines).inferred.parameters == (("/plant", "ix"),)


@pytest.mark.parametrize(
    ("count", "target"),
    [
        (15, lambda n: f"/plant?ix={n % 5}"),
        (250, lambda n: f"/plant?t={1772359200 + n % 9}"),
        (250, lambda n: f"/plant?visit={n}"),
        (250, lambda n: f"/plant?layout={n % 2}"),
        (250, lambda n: f"/plant?gclid={n % 20}"),
        (250, lambda n: f"/plant?access_token={n % 20}"),
        (250, lambda n: f"/plant?k={n % 20:032x}"),
        (250, lambda n: f"/plant?for=reader{n % 20}%40example.com"),
        (250, lambda n: f"/search?q=fern{n % 20}"),
    ],
)
def test_other_parameters_are_dropped(count, target):
    assert not any("?" in url for url in urls(crowd(count, target)))


def test_one_visitor_returning_to_a_value_is_no_repeat():
    lines = [line(f"/home?member={n % 50}", at=n // 50 * DAY, who=n % 50) for n in range(300)]
    assert set(urls(lines)) == {"/home"}


@pytest.mark.parametrize(
    ("count", "target"), [(4, "/?p={}"), (4, "/viewtopic.php?t={}"), (30, "/Plant.aspx?ix={}")]
)
def test_a_small_site_has_pages_named_by_a_parameter(count, target):
    assert urls(crowd(count, lambda n: target.format(n % 10)))[0] == target.format(0)


@pytest.mark.parametrize(
    "target", ["/w.php?title=List_of_the_largest_cities_in_{}", "/b?id=159327584{}"]
)
def test_a_long_title_or_number_is_no_secret(target):
    assert urls(crowd(6, target.format))[0] == target.format(0)


def test_a_place_in_a_video_is_no_page():
    assert set(urls(crowd(12, lambda n: "/talk" + f"?t={n}0" * (n % 2)))) == {"/talk", "/about"}


def test_a_value_keeps_its_reserved_characters_encoded():
    assert urls([line("/?q=R%26D%3a+C%2b%2b")], keep_parameters=("q",)) == ["/?q=R%26D: C%2B%2B"]


def test_a_page_goes_by_its_most_used_spelling():
    targets = ["/x/index.html", "/x", "/x/", "/x/", "/X/"]
    assert urls([line(t, at=n, who=n) for n, t in enumerate(targets)]) == [*["/x/"] * 4, "/X/"]


def test_letter_case_names_no_other_page_on_iis():
    head = "#Software: Microsoft Internet Information Services 10.0\n"
    head += "#Fields: date time c-ip cs-method cs-uri-stem sc-status\n"
    paths = ["/Shop/Default.aspx", "/shop/", "/Shop/", "/Shop/"]
    rows = [f"2026-03-01 10:00:0{n} 192.0.2.{n} GET {path} 200\n" for n, path in enumerate(paths)]
    assert urls([head, *rows]) == ["/Shop/"] * 4


def test_a_line_with_no_host_belongs_to_the_busiest():
    hosts = ["", "example.com", "example.com", "en.example.com"]
    lines = [line(host=host, at=n, who=n) for n, host in enumerate(hosts)]
    assert urls(lines) == ["/", "/", "/", "en.example.com/"]


def test_a_whole_url_excludes_in_a_log_that_names_no_host():
    assert urls(visit("/", "/help/a"), exclude=("example.com/help/*",)) == ["/"]
    assert len(urls(visit("/", "/help/a"), exclude=("example.org/help/*",))) == 2


def test_a_breadcrumb_is_dropped_and_a_route_is_kept():
    lines = crowd(target=lambda n: f"/index.php?option=com_{n % 4}&id={n % 60}&parent={n % 7}")
    assert urls(lines)[0] == "/index.php?id=0&option=com_0"


def test_rules_overrule_the_verdict_on_a_parameter():
    assert urls([line("/?q=a+b&x=1")], keep_parameters=("Q",)) == ["/?q=a b"]
    assert urls(crowd(target=lambda n: f"/p?ix={n % 40}"), drop_parameters=("ix",))[0] == "/p"


def test_www_the_bare_host_and_the_servers_address_share_pages():
    hosts = ["www.example.com", "example.com", "203.0.113.5"]
    assert urls([line(host=host, at=n) for n, host in enumerate(hosts)]) == ["/"] * 3


def test_unrelated_hosts_never_share_a_page():
    lines = [line(host="www.example.com"), line(host="example.org", at=1)]
    assert urls(lines) == ["/", "example.org/"]
    assert urls(lines, hosts=("www.example.org",)) == ["/"]


def test_a_stray_host_does_not_rename_the_site():
    lines = [line(host="example.com", who=n) for n in range(200)]
    assert set(urls([*lines, line(host="example.org")])) == {"/", "example.org/"}


def test_rules_exclude_and_merge_urls():
    lines = visit("/Admin/users", "/p/1", "/p/2.html", "/p?draft=1", "/p(")
    rules = {"exclude": ("/admin/*", "*draft=*"), "merge": (("/p/*.html", "/a"), ("/p/*", "/b"))}
    assert urls(lines, **rules) == ["/b", "/a", "/p("]
    assert read(lines, **rules).receipt.counts["excluded"] == 2


def test_a_pattern_cannot_make_matching_explode():
    pattern = "*a" * (MAX_ENTRY_LENGTH // 2 - 1) + "b"
    assert len(urls([line("/" + "a" * 900)], exclude=(pattern,))) == 1


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"time_zone": "Mars/Olympus"}, "not a time zone"),
        ({"time_zone": "../etc"}, "not a time zone"),
        ({"time_zone": "localtime"}, "not a time zone"),
        ({"time_zone": "Factory"}, "not a time zone"),
        ({"timeout_minutes": 0}, "timeout"),
        ({"retention_days": -1}, "kept"),
        ({"exclude": ("/a",) * (MAX_ENTRIES + 1)}, "at most"),
        ({"merge": (("/a", ""),)}, "printable"),
        ({"ignored_reasons": ("whim",)}, "not a reason"),
    ],
)
def test_bad_rules_are_refused_with_the_cause(rules, cause):
    with pytest.raises(InputError, match=cause):
        Rules(**rules)


@pytest.mark.parametrize("status", [302, 401, 403])
def test_a_page_that_only_turns_people_away_for_a_day_is_gone(status):
    lines = [line("/members"), line("/members", at=DAY - 1, status=status)]
    assert read(lines).gone == set()
    assert read([*lines, line("/members", at=DAY + 1, status=status)]).gone == {"/members"}


def test_a_page_is_gone_if_it_was_refused_after_it_was_served():
    answers = [
        *(("/old", 200), ("/old", 404), ("/back", 200), ("/back", 410), ("/back", 200)),
        *(("/moved", 200), ("/moved", 301), ("/secure", 301), ("/secure", 200), ("/never", 404)),
        *(("/plant", 200), ("/plant?ix=0", 404), ("/busy", 200), ("/busy", 503)),
    ]
    lines = [line(url, at=n * DAY // 3, status=status) for n, (url, status) in enumerate(answers)]
    assert read(lines).gone == {"/old", "/moved"}
