import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from profiling.core.synthetic.log import log_bytes
from tests.support.recommendations import WAYS, sessions_of


@pytest.fixture
def recommend(tmp_path):
    (log := tmp_path / "access.log").write_bytes(log_bytes(sessions_of(WAYS)))

    def run(*options, sessions=None, notes=None):
        if sessions is not None:
            (asked := tmp_path / "asked.txt").write_bytes(sessions)
            options += ("--sessions", asked)
        out = StringIO()
        call_command("recommend", log, "--keep-robots", *options, stdout=out, stderr=notes)
        return list(csv.DictReader(StringIO(out.getvalue())))

    return run


def test_each_public_page_gets_its_list(recommend):
    rows = {row["page"]: row for row in recommend("--top", "1")}
    assert "/login" not in rows
    assert rows["/news"] | {"score": ""} == {
        "page": "/news",
        "rank": "1",
        "url": "/café",
        "score": "",
        "evidence": "next",
        "sessions": "15",
        "out_of": "23",
        "reason": "15 of 23 sessions that opened /news went straight here.",
    }


def test_a_page_needs_as_many_people_as_are_asked_for(recommend):
    rows = recommend("--min-people", "30")
    assert {row["url"] for row in rows} == {"/", "/courses", "/fees", "/apply"}


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_sessions_are_answered_by_line_number(recommend, start, end):
    asked = start + end.join([b"/jobs", b"", b"/ /courses  /unknown", b""])
    rows = recommend("--top", "1", "--method", "markov", sessions=asked)
    assert list(rows[0]) == ["session", "rank", "url", "score"]
    answers = [(row["session"], row["url"]) for row in rows]
    assert answers == [("1", "/jobs/benefits"), ("2", "/"), ("3", "/fees")]


def test_lines_that_get_the_fall_back_are_pointed_out(recommend):
    recommend(sessions=b"/jobs\n/,/jobs\n/unknown\n", notes=(notes := StringIO()))
    assert "Lines without a known page: 2, the first is line 2." in notes.getvalue()


@pytest.mark.parametrize(
    ("options", "sessions", "words"),
    [
        (["--top", "0"], None, "at least 1"),
        (["--method", "magic"], None, "invalid choice"),
        ([], "/a".encode("utf-16"), "not UTF-8"),
        ([], b"/\n" + b"/a " * 1001, "line 2"),
    ],
)
def test_bad_input_is_named(recommend, options, sessions, words):
    with pytest.raises(CommandError, match=words):
        recommend(*options, sessions=sessions)


def test_one_address_with_changing_browsers_is_one_person(tmp_path):
    views = [(1, "/plan", n) for n in range(5)] + [(host, "/", 0) for host in (2, 3, 4)]
    (log := tmp_path / "access.log").write_text(
        "".join(
            f'192.0.2.{host} - - [01/Mar/2026:10:00:00 +0000] "GET {page} HTTP/1.1" 200 9 "-" '
            f'"Mozilla/5.0 Firefox/{130 + version}.0"\n'
            for host, page, version in views
        )
    )
    (asked := tmp_path / "asked.txt").write_text("/new\n")
    out = StringIO()
    call_command(
        "recommend", log, "--keep-robots", "--sessions", asked, stdout=out, stderr=StringIO()
    )
    assert [row["url"] for row in csv.DictReader(StringIO(out.getvalue()))] == ["/"]
