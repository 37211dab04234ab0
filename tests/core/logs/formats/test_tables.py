import pytest

from profiling.core.errors import InputError
from tests.support.logs import Log

ISO = "2026-03-01T10:00:00Z"


@pytest.mark.parametrize(
    "table",
    [
        'visitor,time,url\nAnn Lee,2026-03-01 10:00,"/a,b"\n',
        "\ufeffURL;Time;Visitor ID;;\r\n;;;;\r\n/a,b;2026-03-01 10:00;Ann Lee;;\r\n",
        "Visits in March\n\nUser\tDate\tTime\tPage\nAnn Lee\t2026-03-01\t10:00\t/a,b\n",
        '"visitor", "time", "url", "note"\n"Ann Lee" , "2026-03-01 10:00", "/a,b", "a ""b"", c"\n',
        "2026-03-01 10:00|/a,b|Ann Lee\n",
        "|Ann Lee||2026-03-01 10:00|/a,b\n",
        "visitor;;user;url;path;time\n;;Ann Lee;;/a,b;2026-03-01 10:00\n",
        "visitor;time;url\nAnn Lee\0\0\0;2026-03-01 10:00\0;/a\0,b\0\n",
        "visitor;time;url;request\nAnn Lee;2026-03-01 10:00;/a,b;8c1f\n",
        "visitor;time;url\nAnn Lee;2026-03-01 10:00;a,b\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(table):
    log = Log(table)
    assert (log["client"], log["time"], log["target"]) == (
        ["Ann Lee"],
        ["2026-03-01 10:00:00"],
        ["/a,b"],
    )


def test_a_heading_is_no_unreadable_line_even_where_files_were_joined():
    log = Log("ip,time,url\r\na,2026-03-01 10:00,/\r\n" * 2)
    assert (log["line"], log.unreadable, log.ignored) == ([2, 4], [], 2)


def test_a_url_may_name_its_host():
    log = Log("ip,time,url\na,1772359200,https://a.example/x\na,1772359200,b.example/y\n")
    assert (log["host"], log["target"]) == (["a.example", "b.example"], ["/x", "/y"])


@pytest.mark.parametrize("status", ["404", "404.0", "4.04E+02", "404 Not Found"])
def test_other_known_columns_are_used(status):
    log = Log(f"IP,Time,URL,Status,User Agent\n192.0.2.1:4711,1772359200,/,{status},Firefox\n")
    assert log.frame["client", "status", "agent"].row(0) == ("192.0.2.1", 404, "Firefox")


def test_a_row_with_a_cell_too_many_or_no_visitor_is_unreadable():
    log = Log("visitor,time,url\na,1772359200,/\na,1772359200,/a,b\n,1772359200,/page\n")
    assert log.unreadable == [3, 4]


def test_a_cell_that_is_no_method_makes_its_row_unreadable():
    log = Log("ip,time,url,method\na,1772359200,/,post\na,1772359200,/,#N/A\n")
    assert (log["method"], log.unreadable) == (["POST"], [3])


def test_a_visitor_may_begin_with_a_hash_mark():
    assert Log("visitor,time,url\n#17,1772359200,/\n")["client"] == ["#17"]


def test_a_name_is_one_visitor_however_its_accents_are_stored():
    log = Log(f"visitor,time,url\nZo\xe9,{ISO},/\nZoe\u0301,{ISO},/\n")
    assert log["client"] == ["Zoé", "Zoé"]


def test_a_spreadsheet_may_leave_out_only_cells_that_change_no_page_view():
    log = Log(f"visitor,time,url,status,note\na,{ISO},/a,200\na,{ISO},/b\n")
    assert (log["target"], log.unreadable) == (["/a"], [3])


def test_a_quoted_cell_may_hold_line_breaks():
    log = Log(f'visitor,time,note,url\r\n"Ann\nLee",{ISO},"a,\r\n""b""",/a\r\nBo,{ISO},8",/b\r\n')
    assert (log["client"], log["target"], log.unreadable) == (["Ann Lee", "Bo"], ["/a", "/b"], [])


def test_another_column_is_not_taken_for_a_missing_one():
    with pytest.raises(InputError, match="no column for the visitor"):
        Log(f"time,url,status\n{ISO},/a,200\n")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f",{ISO},/a,200,GET", "has nothing in the column for the visitor"),
        (f"Ann,{ISO},,200,GET", "has nothing in the column for the URL"),
        (f"Ann,{ISO},/a,active,GET", "has the status “active”"),
        (f"Ann,{ISO},/a,200,#N/A", "has the method “#N/A”"),
        (f"Ann,{ISO},/a,b,200,GET", "has 6 cells, but there are 5 columns"),
    ],
)
def test_a_table_that_cannot_be_read_says_what_its_first_row_lacks(row, cause):
    with pytest.raises(InputError, match=f"Line 3 {cause}"):
        Log(f"Visits, March\nvisitor,time,url,status,method\n{row}\n")
