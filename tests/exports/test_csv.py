import csv
import io
from datetime import UTC, datetime
from functools import partial
from itertools import chain, count, islice

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from profiling.exports.csv import csv_chunks, write_csv
from profiling.exports.download import csv_response
from profiling.exports.frames import write_frame


def read_back(value):
    stream = io.StringIO(newline="")
    write_csv(stream, ["a", "b"], [[value, 1]])
    stream.seek(0)
    _, (cell, _) = csv.reader(stream)
    return cell


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "＝1"])
def test_text_that_a_spreadsheet_would_run_is_marked_as_text(text):
    assert read_back(text) == f"'{text}"


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("/pots;=1+1;x", "/pots;'=1+1;x"),
        ("\t=1", "\t'=1"),
        (" =1", " '=1"),
        ('/a; "@b\n-c', "/a; \"'@b\n'-c"),
        ("/a;jsessionid=1?b=-2,+3", "/a;jsessionid=1?b=-2,+3"),
    ],
)
def test_a_sign_is_marked_only_where_a_cell_could_begin(text, written):
    assert read_back(text) == written


def by_rows(stream, text):
    write_csv(stream, ["a", "b", "c"], [[text, 1, text]])


def by_frame(stream, text, kind=pl.String):
    column = pl.Series([text], dtype=kind)
    write_frame(stream, pl.DataFrame({"a": column, "b": 1, "c": column}))


@pytest.mark.parametrize("write", [by_rows, by_frame, partial(by_frame, kind=pl.Categorical)])
@settings(max_examples=150)
@given(st.text(';,\t\r\n"= -x\xa0', max_size=8))
@example("/pots;=1+1;x")
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(write, text):
    stream = io.StringIO(newline="")
    write(stream, text)
    for delimiter in ",;\t":
        stream.seek(0)
        cells = chain.from_iterable(csv.reader(stream, delimiter=delimiter))
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "-"))]


@given(st.text())
def test_any_url_comes_back_as_one_cell_with_at_most_some_marks(text):
    assert read_back(f"/{text}").replace("'", "") == f"/{text}".replace("'", "")


def test_numbers_and_times_stay_numbers_and_times():
    values = [-3, 0.1 + 0.2, None, datetime(2026, 3, 1, 9, 5, tzinfo=UTC)]
    assert list(map(read_back, values)) == ["-3", "0.3", "", "2026-03-01 09:05:00"]


def test_rows_are_streamed():
    (first,) = islice(csv_chunks(["n"], ([number] for number in count())), 1)
    assert first.startswith("n\r\n0\r\n")


def test_a_download_tells_excel_that_it_is_utf8():
    response = csv_response("pages.csv", ["Page"], [["/café"]])
    assert response.getvalue() == "Page\r\n/café\r\n".encode("utf-8-sig")
    assert response["Content-Disposition"] == 'attachment; filename="pages.csv"'
