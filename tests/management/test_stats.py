"""`webmine stats`, and the API's call that answers the same."""

import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from profiling.services.accounts.tokens import issue_token
from tests.support.api import caller
from tests.support.dashboard import SHOP, publish
from tests.support.intake_sites import ingest
from tests.support.shop import LINES


@pytest.fixture(scope="module")
def filled(shared_site):
    ingest(shared_site, LINES)
    return shared_site


def stats(*arguments):
    call_command("stats", "EXAMPLE.com", *arguments, stdout=(out := StringIO()))
    return out.getvalue().splitlines()


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        (
            "--by channel --goal */cart",
            ["paid,2,2,4,1", "direct,1,1,3,1", "email,1,1,3,0", "search,1,1,3,0"],
        ),
        ("--by day", ["2026-03-01,3,3,7,0", "2026-03-02,2,2,6,0"]),
        ("--by source --from 2026-03-02", ['"",1,1,3,0', "'=news,1,1,3,0"]),
        (
            "--by device --to 2026-03-01 --where channel!=search",
            ["desktop,1,1,3,0", "phone,1,1,1,0"],
        ),
        ("--by exit --where page=/shop/b*", ["/shop/cart,2,1,6,0"]),
        ("--by returning", ["no,4,4,10,0", "yes,1,1,3,0"]),
        ("--by page --where channel=ai --goal /x", []),
        ("--by day --from 2030-01-01 --to 2030-01-02", []),
    ],
)
def test_figures_are_there_as_soon_as_the_sessions_are(db, filled, arguments, rows):
    assert stats(*arguments.split()) == ["value,sessions,visitors,page_views,conversions", *rows]


def test_profiles_are_counted_once_there_is_a_run(db, filled):
    with pytest.raises(CommandError, match="no profiles yet"):
        stats("--by", "profile")
    publish(filled, SHOP)
    rows = csv.DictReader(stats("--by", "profile", "--where", "profile=Shoppers"))
    found = [(row["value"], row["name"], row["sessions"], row["visitors"]) for row in rows]
    assert found == [("2", "Bike buyers", "2", "1"), ("3", "Hat buyers", "2", "2")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--by colour", "The names are channel"),
        ("--by day --where paid", "NAME=VALUE"),
        ("--by day --where device=watch", "one of desktop"),
        ("--by day --from soon", "A date must"),
    ],
)
def test_a_mistake_is_named(db, filled, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        stats(*arguments.split())


@pytest.mark.parametrize("filters", ["where=channel%3Dpaid", "channel=paid"])
def test_the_api_answers_the_same(filled, owner, filters):
    api = caller(issue_token(filled, owner, "reports", "read"))
    assert api.get(f"/api/v1/stats?by=device&goal=*/cart&{filters}").json() == [
        {"value": "desktop", "sessions": 1, "visitors": 1, "page_views": 3, "conversions": 1},
        {"value": "phone", "sessions": 1, "visitors": 1, "page_views": 1, "conversions": 0},
    ]
    assert api.get("/api/v1/stats?by=device&channel=radio").status_code == 422
