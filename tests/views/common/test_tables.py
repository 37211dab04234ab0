import polars as pl
import pytest
from django.contrib.auth.models import User

from profiling.views.common.columns import Column
from profiling.views.common.tables import Table

ROWS = [("ann", 3), ("bob", 1), ("cy", 10), ("dan", 2), ("joanna", 7)]
COLUMNS = [Column("username", "Name"), Column("id", "Number", "number")]


@pytest.fixture(params=["list", "frame", "query set"])
def table_for(request, rf, db):
    rows = [{"username": name, "id": number} for name, number in ROWS]
    if request.param == "frame":
        rows = pl.DataFrame(rows)
    if request.param == "query set":
        User.objects.bulk_create(User(**row) for row in rows)
        rows = User.objects.all()
    options = {"sort": "-id", "size": 2, "search": ["username"]}
    return lambda query: Table(rf.get(f"/?{query}"), "t", rows, COLUMNS, **options)


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("", ["cy", "joanna"]),
        ("t-page=2", ["ann", "dan"]),
        ("t-page=99", ["bob"]),
        ("t-page=x&t-sort=password", ["cy", "joanna"]),
        ("t-sort=username", ["ann", "bob"]),
        ("t-q=ANN", ["joanna", "ann"]),
        ("t-q=%25", []),
        ("other-sort=id&other-page=2", ["cy", "joanna"]),
    ],
)
def test_every_kind_of_rows_is_searched_sorted_and_paged_alike(table_for, query, names):
    assert [cells[0].value for _, cells in table_for(query).body()] == names


def test_the_export_has_all_pages_in_the_order_shown(table_for):
    header, rows = table_for("t-sort=id&t-q=an&t-page=2").exported()
    assert [header, *rows] == [["Name", "Number"], ["dan", 2], ["ann", 3], ["joanna", 7]]


def test_sorting_keeps_the_rest_of_the_address_and_starts_at_the_first_page(table_for):
    links = [heading.href for heading in table_for("period=7d&t-page=2").headings()]
    assert links == ["?period=7d&t-sort=username", "?period=7d&t-sort=id"]


@pytest.mark.parametrize("sort", ["n", "-n"])
def test_missing_values_come_last_either_way(rf, sort):
    table = Table(
        rf.get("/"), "t", [{"n": None}, {"n": 1}], [Column("n", "N", "number")], sort=sort
    )
    assert [cells[0].value for _, cells in table.body()] == ["1", "–"]
