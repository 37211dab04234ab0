import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from profiling.queries.uploads import site_rules
from tests.support.logs import BROWSER, line, lines

CRAWLER = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
LOG = lines(3) + line("/", 9, "192.0.2.9", CRAWLER) + b"198.51.100.7 <script>broke</script>\n"
PASTED = "$msec $remote_addr $request_uri $http_user_agent"
ODD_LINE = f"1772359200 192.0.2.1 /pots {BROWSER}"
RULES = {"time_zone": "UTC", "timeout_minutes": 30}


@pytest.fixture
def visit(client, site, owner):
    """Gets or posts one of the site's pages, as its owner unless the client signs in again."""
    client.force_login(owner)

    def send(name, *arguments, query="", headers=None, **posted):
        url = reverse(name, args=[site.slug, *arguments]) + query
        if posted:
            return client.post(url, posted, follow=True, headers=headers)
        return client.get(url)

    return send


@pytest.fixture
def upload(site, visit, run_jobs):
    visit("upload-add", files=SimpleUploadedFile("access.log.gz", gzip.compress(LOG)))
    run_jobs("ingest")
    return site.uploads.get()


def page_views(site, run_jobs):
    run_jobs("ingest", "rebuild", "delete_upload")
    return sum(day.page_views for day in site.days.all())


def test_an_upload_leads_to_its_receipt_which_waits_for_the_job(visit):
    assert "Reading the log" in visit("upload-add", files=SimpleUploadedFile("a.log", LOG)).text
    assert "load delay" in visit("uploads").text


def test_a_bad_file_among_many_is_named_and_the_rest_are_stored(site, visit):
    files = [SimpleUploadedFile("logo.png", b"\x89PNG\r\n"), SimpleUploadedFile("a.log", LOG)]
    assert "logo.png: It is a picture" in visit("upload-add", files=files).text
    assert [upload.name for upload in site.uploads.all()] == ["a.log"]


def test_the_pages_script_gets_its_answer_as_json(visit):
    file = SimpleUploadedFile("a.log", b"")
    answer = visit("upload-add", files=file, headers={"Accept": "application/json"})
    assert (answer.status_code, answer.json()) == (400, {"detail": "a.log: It is empty."})


def test_a_receipt_adds_up_to_its_lines(visit, upload):
    rows = {row["label"]: row["lines"] for row in visit("upload", upload.pk).context["lines"].rows}
    assert (rows["Page views"], rows["Robots"], rows["Unreadable"]) == (3, 1, 1)
    assert sum(rows.values()) == 5


def test_raw_lines_are_shown_as_text_and_to_owners_only(client, viewer, visit, upload):
    assert "198.51.100.7 &lt;script&gt;" in visit("upload", upload.pk).text
    client.force_login(viewer)
    assert "198.51.100.7" not in visit("upload", upload.pk).text


def test_the_list_sorts_by_every_column_and_exports(visit, upload):
    for column in visit("uploads").context["table"].columns:
        assert upload.name in visit("uploads", query=f"?uploads-sort={column.key}").text
    assert b"access.log.gz,counted" in visit("uploads", query="?export=uploads").getvalue()


def test_deleting_an_upload_takes_its_page_views_away(site, visit, upload, run_jobs):
    assert "Deleting" in visit("upload-delete", upload.pk, sure="yes").text
    assert page_views(site, run_jobs) == 0


def test_saved_rules_rebuild_the_sessions_and_come_back_in_the_form(site, visit, upload, run_jobs):
    page = visit("rules", **RULES, exclude="/page-0\r\n\r\n", merge="/page-* -> /page")
    assert "being rebuilt" in page.text
    assert "/page-* -&gt; /page" in page.text
    assert page_views(site, run_jobs) == 2


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"merge": "/a /b"}, "as a pattern"),
        ({"exclude": "/a\0"}, "Null characters"),
        ({"log_format": "%h %t"}, "has no URL"),
        ({"hosts": "\n".join(map(str, range(201)))}, "at most 200 entries"),
    ],
)
def test_a_wrong_rule_says_why_and_saves_nothing(site, visit, wrong, cause):
    assert cause in visit("rules", **RULES | wrong | {"timeout_minutes": 5}).text
    assert site_rules(site).timeout_minutes == 30


def test_a_pasted_format_is_previewed_without_being_saved(site, visit):
    assert "No line of the sample" in visit("format-preview", **RULES, sample=ODD_LINE).text
    page = visit("format-preview", time_zone="Europe/Paris", log_format=PASTED, sample=ODD_LINE)
    assert "1 Mar 2026, 11:00:00" in page.text
    assert site_rules(site).log_formats == ()


def test_a_saved_format_reads_lines_that_were_unreadable(site, visit, run_jobs):
    visit("upload-add", files=SimpleUploadedFile("a.log", lines(3) + f"{ODD_LINE}\n".encode()))
    assert page_views(site, run_jobs) == 3
    assert ODD_LINE in visit("rules").text
    visit("rules", **RULES, log_format=PASTED)
    assert page_views(site, run_jobs) == 4
    page = visit("rules", **RULES, log_format="$request_uri|$remote_addr|$msec")
    assert page_views(site, run_jobs) == 4
    visit("rules", **RULES, remove_formats=next(iter(page.context["form"].formats)))
    assert page_views(site, run_jobs) == 3


def test_robots_and_people_are_listed_apart(visit, upload):
    robots, people = visit("robots").text, visit("robots", query="?agents=people").text
    assert ("Googlebot" in robots, "Firefox" in robots) == (True, False)
    assert ("Googlebot" in people, "Firefox" in people) == (False, True)


@pytest.mark.parametrize(
    ("agent", "verdict", "views"), [(CRAWLER, "person", 4), (BROWSER, "robot", 0)]
)
def test_an_owner_overrules_a_verdict_and_undoes_it(
    site, visit, upload, run_jobs, agent, verdict, views
):
    assert "Undo" in visit("robot-overrule", agent=agent, verdict=verdict).text
    assert page_views(site, run_jobs) == views
    visit("robot-overrule", agent=agent, verdict="judge")
    assert page_views(site, run_jobs) == 3


def test_a_reason_can_be_turned_off_and_on(site, visit, upload):
    assert "Turn on" in visit("robot-reason", reason="named").text
    assert site_rules(site).ignored_reasons == ("named",)
    visit("robot-reason", reason="named", used="on")
    assert site_rules(site).ignored_reasons == ()
