import pytest

from profiling.core.outcomes import Basis
from profiling.core.robots.history import SPAN_DAYS
from tests.support.intake import (
    DAY,
    FIREFOX,
    GOOGLEBOT,
    MIDNIGHT,
    MINUTE,
    SITE,
    address,
    crowd,
    line,
    read,
    visit,
)

ANDROID = (
    "Mozilla/5.0 (Linux; Android 11; {}) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/120.0.0.0 Mobile Safari/537.36"
)
GOOGLE = "https://www.google.com/"
OTHERS = crowd(5)
ROBOTS = {
    "named": [line(agent=GOOGLEBOT), line(agent="curl/8.9.0"), line(agent=f"{FIREFOX} NewBot/2")],
    "program": [line(agent="W3 Total Cache"), line(agent=f"{FIREFOX}; me@example.com")],
    "no_agent": [line(agent="-")],
    "probes": [line(), line("/.env", at=1, status=404), line("/pma/", who=2, status=404)],
    "logins": [line("/wp-login.php"), line("/wp-login.php", at=1, method="POST")],
    "robots_txt": [line("/robots.txt"), line(at=1)],
    "feeds": [line(), *(line("/feed/", at=n * n * MINUTE) for n in range(1, 4))],
    "monitor": [line(f"/?t={1772359200 + n}", at=5 * MINUTE * n + n % 2) for n in range(20)],
    "too_fast": visit(*(f"/{n}" for n in range(60)), pause=1),
}
PEOPLE = {
    "a phone named bot": visit("/", agent=ANDROID.format("CUBOT KingKong 5")),
    "a phone named like a listed robot": visit("/", agent=ANDROID.format("Sonic Build/RP1A")),
    "a browser inside an app": visit("/", agent=ANDROID.format("K") + " WhatsApp/2.24"),
    "an unknown app that browses": visit("/", "/a", agent="Almanac/3.1 CFNetwork/1494"),
    "a phone with a year in its name": visit("/", agent=ANDROID.format("POWER BOT (2022)")),
    "a browser in an editor": [line(agent="URL/Emacs Emacs/29.1 (X11; x86_64-pc-linux-gnu)")],
    "reads about weak software": [
        line("/blog/secure-phpmyadmin", status=404),
        line("/blog/wp-config.php-tips", at=9, status=304),
    ],
    "a text browser": [line(agent="Lynx/2.9.0 libwww-FM/2.14")],
    "curious about robots.txt": [*visit("/", "/a"), line("/robots.txt", at=99)],
    "a live bookmark": [*visit("/"), *(line("/feed/", at=n * 30 * MINUTE) for n in range(9))],
    "a forgotten password": [
        *visit("/login"),
        *(line("/login", at=9 * n, method="POST", status=401) for n in range(1, 7)),
    ],
    "twenty tabs at once": [
        *visit("/"),
        *(line(f"/{n}", at=30 + n // 2, referrer=f"{SITE}/") for n in range(20)),
    ],
    "an even reader": visit(*(f"/chapter/{n}" for n in range(40)), pause=MINUTE),
    "a gallery": visit(*(f"/photo/{n}" for n in range(300)), pause=3),
    "cached, was here last week": [*visit("/", at=-7 * DAY), *visit("/", "/a")[:-1]],
    "cached, revalidates": [line(status=304)],
    "cached, but for a missing picture": [line(), line("/a.png", status=404, referrer=f"{SITE}/")],
    "only a document": [line("/guide.pdf")],
    "assets after midnight": visit("/", at=MIDNIGHT - 1),
    "comments at once, in a browser": [
        *visit("/post"),
        line("/wp-comments-post.php", at=8, method="POST", status=302, referrer=f"{SITE}/post"),
    ],
    "next door to a scanner": [*visit("/"), line("/.env", who=2, status=404)],
}


def without_assets(lines):
    return [each for each in lines if ".css" not in each]


def is_kept(reading):
    return address(1) in reading.clients()


@pytest.mark.parametrize("reason", ROBOTS)
def test_a_robot_is_set_aside_with_its_reason(reason):
    reading = read(OTHERS + ROBOTS[reason])
    assert [(r.key, n) for r, n in reading.receipt.robot_rows()] == [(reason, len(ROBOTS[reason]))]
    assert len(reading.sessions) == 5


@pytest.mark.parametrize("reason", ROBOTS)
def test_a_reason_can_be_turned_off(reason):
    assert is_kept(read(OTHERS + ROBOTS[reason], ignored_reasons=(reason, "no_assets")))


@pytest.mark.parametrize("who", PEOPLE)
def test_people_are_not_lost(who):
    reading = read(crowd() + PEOPLE[who])
    assert is_kept(reading)
    assert not {reason.key for reason, _ in reading.receipt.robot_rows()} & {
        "no_assets",
        "too_fast",
    }


@pytest.mark.parametrize(
    "lines",
    [
        [line("/robots.txt"), *visit("/", "/a", at=1)],  # a crawler that loads assets
        visit(*(f"/{n}" for n in range(12)), pause=1),
        [line(), line("/phpinfo.php", at=1)],  # a probe that gets a 200
        [line(agent="Mozilla/5.0 (compatible; Surveyor/1.0)")],
        [line(agent="Mozilla/5.0 (Windows NT; Windows NT 10.0; en-US) WindowsPowerShell/5.1")],
        [line(), line("/wp-login.php", at=1, status=404)],
        [line("/wp-content/plugins/forms/readme.txt")],
        [line(at=10 * n) for n in range(100)],
        [line(at=MINUTE * n) for n in range(30)],
        [line(f"/{n}", at=n // 10) for n in range(200)],
    ],
)
def test_a_robot_is_known_even_if_nobody_else_came(lines):
    assert read(lines).receipt.robots == len(lines)


@pytest.mark.parametrize("target", ["/app.js;v=2", "/photo.heic", "/song.flac", "*"])
def test_rarer_assets_are_no_pages(target):
    assert read([line(target)]).receipt.page_views == 0


def test_a_crawler_that_loads_assets_is_caught_by_its_pace():
    lines = [line("/site.css"), *(line(f"/{n}", at=4 * n) for n in range(300))]
    assert read(OTHERS + lines).receipt.counts["too_fast"] == 301


def test_loading_no_asset_counts_however_many_robots_there_are():
    swarm = [line(f"/{n}", at=n, who=5000 + 256 * (n % 9) + n, referrer=GOOGLE) for n in range(200)]
    reading = read(crowd(4) + swarm)
    assert (reading.receipt.robots, len(reading.sessions)) == (200, 4)


def test_where_assets_are_elsewhere_nobody_is_expected_to_load_them():
    reading = read([*without_assets(crowd(30)), line("/a"), line("/b", at=40)])
    assert is_kept(reading)
    assert set(reading.clicks()["basis"]) == {Basis.UNTESTED}


def test_the_few_who_miss_a_cdns_cache_do_not_condemn_the_rest():
    misses = [
        line(f"/{n}.png", at=10 * n + 1, who=1000 + n, referrer=f"{SITE}/") for n in range(12)
    ]
    assert len(read(without_assets(crowd(40)) + misses).sessions) == 40


def test_a_move_to_a_cdn_shows_on_the_same_day():
    lines = crowd(200) + without_assets(crowd(25, at=DAY, first=2000))
    assert len(read(lines).sessions) == 225


def test_a_page_without_assets_keeps_its_readers():
    others = [
        each
        for n in range(3)
        for each in (line("/plain", who=10 + n), *visit("/", at=30, who=10 + n))
    ]
    assert is_kept(read([*crowd(5), *others, line("/plain", referrer=GOOGLE)]))


def test_a_full_cache_is_believed_for_a_bounded_time():
    def days_kept(pause):
        lines = [*visit("/", at=-pause * DAY), *crowd(5), line("/again")]
        return len(read(lines).page_views().filter(client=address(1)))

    assert (days_kept(SPAN_DAYS), days_kept(SPAN_DAYS + 1)) == (2, 1)


OLD = "Mozilla/5.0 (Windows NT 6.1; rv:31.0) Gecko/20100101 Firefox/31.0"
IN_CONTEXT = {
    "form_spam": [line("/post"), line("/wp-comments-post.php", at=2, method="POST", status=302)],
    "referrer_spam": [line(at=900 * n, referrer=f"http://offer{n}.example/") for n in range(3)],
    "scanner_network": [line(referrer=GOOGLE), line("/no-such-page", at=3, status=404)],
    "swarm": [line(f"/{n}", at=n, who=2000 + n, agent=OLD, referrer=GOOGLE) for n in range(40)],
}


@pytest.mark.parametrize("reason", IN_CONTEXT)
def test_the_other_signs_work_in_a_log_without_assets(reason):
    scanner = line(at=-DAY, who=2, agent="SiteScanner/1.0") if "scanner" in reason else ""
    reading = read([scanner, *without_assets(crowd(30)), *IN_CONTEXT[reason]])
    assert (reading.receipt.counts[reason], len(reading.sessions)) == (len(IN_CONTEXT[reason]), 30)


def sent_by(referrer, target="/", count=12):
    """Browsers that show one page and leave."""
    return [
        each
        for who in range(1, count + 1)
        for each in (
            line(target, at=60 * who, who=who, referrer=referrer),
            line("/site.css", at=60 * who, who=who, referrer=f"{SITE}{target}"),
        )
    ]


def test_a_referrer_that_sends_browsers_to_the_home_page_alone_is_spam():
    reading = read(crowd(20) + sent_by("http://offer.example/"))
    assert (reading.inferred.spam_sources, len(reading.sessions)) == (("offer.example",), 20)


@pytest.mark.parametrize(
    "lines",
    [
        sent_by("https://news.example/", "/a-post"),
        sent_by("https://ads.example/", "/?utm_source=ads"),
        sent_by("https://m.facebook.com/"),
        sent_by("http://museo.example/", count=9),
    ],
)
def test_other_visitors_who_leave_at_once_are_people(lines):
    assert read(crowd(20) + lines).receipt.robots == 0


def test_staff_stay_out_of_the_audience_unless_the_admin_says_otherwise():
    lines = [*crowd(9), *visit("/wp-admin/", "/wp-admin/edit.php", "/"), *visit("/a", at=DAY)]
    receipt = read(lines).receipt
    assert (receipt.staff, receipt.robots, receipt.page_views) == (6, 0, 18)
    assert is_kept(read(lines, ignored_reasons=("staff",)))


def test_only_those_who_sign_in_under_admin_are_staff():
    reader = visit("/admin/install", "/admin/upgrade")
    signed_in = line("/admin/login/", at=70, method="POST", status=302)
    assert [read([*crowd(9), *reader, *more]).receipt.staff for more in ([], [signed_in])] == [0, 4]


def test_a_quick_form_is_no_spam_in_a_log_without_assets():
    added = line("/cart/add", at=5, method="POST", status=302)
    assert is_kept(read([*without_assets(crowd(30)), line("/pot"), added]))


def test_where_many_use_the_admin_pages_they_are_the_audience():
    assert read(crowd(9, lambda n: "/wp-admin/" if n % 2 else "/")).receipt.staff == 0


def test_the_admin_leaves_out_a_source():
    lines = [*visit("/a", who=2), *sent_by("http://www.offer.example/", count=1)]
    assert read(lines, exclude_referrers=("*offer.example",)).receipt.counts["excluded"] == 2


def test_a_visitor_is_judged_day_by_day():
    lines = [line("/robots.txt"), line("/a", at=1), line("/b", at=2 * MIDNIGHT)]
    assert read(lines).page_views()["url"].to_list() == ["/b"]


def test_a_log_without_agents_keeps_its_people():
    receipt = read([line(who=n, agent="-") for n in range(5)]).receipt
    assert receipt.page_views == 5
    assert "no user agents" in receipt.warnings[0]


def test_behind_a_proxy_one_robot_does_not_condemn_everyone():
    views = (line(f"/{n % 50}", at=n, agent=f"{FIREFOX}{n % 2}") for n in range(1200))
    lines = [line("/robots.txt", agent=f"{FIREFOX}0"), *views]
    receipt = read([*lines, line(who=2, agent="kube-probe/1.30")]).receipt
    assert (receipt.page_views, receipt.robots) == (1200, 1)
    assert "one address" in receipt.warnings[0]


def test_the_admin_overrules_by_agent():
    assert is_kept(read([line(agent=GOOGLEBOT), line("/robots.txt")], people_agents=("*google*",)))
    assert read(visit("/"), robot_agents=(FIREFOX,)).receipt.counts == {"marked": 2}
    assert is_kept(read(OTHERS + ROBOTS["no_agent"], people_agents=("-",)))


def test_robots_can_be_kept():
    assert read(ROBOTS["named"], keep_robots=True).receipt.page_views == 3


def test_a_format_without_agents_beside_one_with_them_keeps_its_people():
    common = line().partition(' "-"')[0] + "\n"
    assert is_kept(read([*OTHERS, common]))
