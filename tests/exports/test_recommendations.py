import csv
import io

from hypothesis import example, given
from hypothesis import strategies as st

from profiling.core.recommendations.reasons import NEXT, Recommendation
from profiling.exports.csv import csv_chunks
from profiling.exports.recommendations import BY_PAGE, ranked_csv


def read(chunks):
    return list(csv.reader(io.StringIO("".join(chunks), newline="")))


@given(st.text())
@example(' =HYPERLINK("a,b")')
@example("/a\rb")
def test_any_url_is_written_as_in_the_other_files(url):
    offer = Recommendation(url, 0.25, NEXT, url, 1200, 4800)
    header, row = read(ranked_csv(BY_PAGE, [([url], [offer])]))
    expected = [url, 1, url, 0.25, NEXT, 1200, 4800, offer.reason]
    assert [header, row] == read(csv_chunks(header, [expected]))


def test_a_file_without_lists_still_has_its_header():
    assert list(ranked_csv(BY_PAGE, [])) == [
        "page,rank,url,score,evidence,sessions,out_of,reason\r\n"
    ]
