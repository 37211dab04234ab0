from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from profiling.core.errors import InputError
from profiling.core.hunc.points.reading import read_points
from profiling.core.hunc.points.settings import MOST_POINTS


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,2000\n-3,40\n",
        "1.5,2000\r-3,40",
        "name,x,y\na\0\0,1.5\0,2000\nb,-3,40\n",
        "name,x,y\na,1.5,2000\nb,-3,40\nTotal,-1.5,2040\n",
        "\ufeffSurvey of 2026,\r\n\r\nx,y\r\n1.5,2000\r\n,\r\n-3,40\r\n",
        "x;y\n1,5;2.000\n−3;40\n",
        'x,y\n"1.5","2,000"\n-3, 40\n',
        "x\ty\n15E-1\t2 000\n-3\t40\n",
        "  1.5   2000\n -3     40\n",
        ",x,kind,y,year\n0.0,1.5,a,2000,2026\n1.0,-3,b,40,2026\n",
        "Customer ID,x,y\n907,1.5,2000\nCustomer ID,x,y\n12,-3,40\n",
    ],
)
def test_a_file_gives_the_same_points_however_it_was_saved(text):
    assert read_points(text.encode()).points.tolist() == [[1.5, 2000], [-3, 40]]


def test_rows_with_gaps_are_counted_and_skipped():
    table = read_points(b"x,y\n,9\n1,7\nn/a,3\n4,2\n8\n")
    assert (table.names, table.points.tolist(), table.skipped) == (["x", "y"], [[1, 7], [4, 2]], 3)


def test_columns_can_be_named():
    assert read_points(b"a,B,c\n1,2,3\n2,5,9\n", ["b", "A"]).points.tolist() == [[2, 1], [5, 2]]
    with pytest.raises(InputError, match=r"no column “d”\. There are: a, B, c"):
        read_points(b"a,B,c\n1,2,3\n", ["d"])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "No row has two numbers"),
        ("x,y\n1,2\n".encode("utf-16"), "not a text file"),
        (b"x,y\n1,2\n5,7\nten,3\n", "Line 4: “ten”"),
        (b"x;y\n1,234;2\n5,678;7\n", "Line 2: “1,234” may have a decimal comma"),
        (b"x,y\n1,2\n5,7,5\n", "Line 3 has more values"),
        (b"1,2\n" * (MOST_POINTS + 1), "more than 50,000 points"),
        (b"1," * 200, "more than 100 columns"),
        (b"1" * 5_000_001, "larger than 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_points(data)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("0123456789,,,;\t.-e\"' \n\n\rx", max_size=60))
def test_any_text_gives_a_table_or_a_message(text):
    with suppress(InputError):
        table = read_points(text.encode())
        assert table.points.shape[1] == len(table.names) >= 2
