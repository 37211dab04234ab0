import polars as pl
import pytest

from profiling.core.visitors.hashing import hash_texts
from tests.support.intake import DAY, GOOGLEBOT, HOUR, line, read, visit

YEAR = 365 * DAY


def test_every_line_is_accounted_for():
    lines = [
        *visit("/", "/a"),
        *(line("/gone", status=404), line("/old", status=301), line(method="POST")),
        *(line(agent=GOOGLEBOT), "\n", "\x1b[2Jnot a request at all\n"),
    ]
    receipt = read(lines).receipt
    assert [count for _, count in receipt.rows()] == [2, 1, 2, 1, 0, 0, 0, 0, 0, 1, 1, 1]
    assert receipt.lines == 9
    assert [example.line for example in receipt.examples] == [9]
    assert "\x1b" not in receipt.text()
    assert "not a request" not in str(receipt.as_json())


def test_a_missing_day_is_warned_of():
    (warning,) = read([line(), line(at=3 * DAY)]).receipt.warnings
    assert "from 2026-03-01 11:00 to 2026-03-04 10:00" in warning


def test_missing_hours_are_warned_of_only_amid_steady_traffic():
    def warnings(visitors):
        lines = [line(at=at, who=who) for at in (0, 5 * HOUR) for who in range(visitors)]
        return read(lines).receipt.warnings

    assert (len(warnings(10)), len(warnings(200))) == (0, 1)


def test_the_visitor_hash_is_siphash():
    # From the test vectors in the SipHash reference code: the bytes 0, 1, 2... as key and message.
    texts = pl.Series([bytes(range(length)).decode() for length in (0, 8, 15)])
    hashes = hash_texts(texts, bytes(range(16))).view("uint64").tolist()
    assert hashes == [0x726FDB47DD0E0E31, 0x93F5F5799A932462, 0xA129CA6149BE45E5]


@pytest.mark.parametrize(
    ("others", "misdated"),
    [
        ([line(at=73 * YEAR)], 1),
        ([line(at=-20 * YEAR), line(at=-9 * YEAR)], 2),
        ([line(at=-YEAR // 2)], 0),
        ([line(at=-5 * YEAR, who=n) for n in range(8)], 0),  # two logs in one file
    ],
)
def test_lines_from_the_future_and_strays_are_set_aside(others, misdated):
    receipt = read([*(line(who=n) for n in range(10)), *others]).receipt
    assert (receipt.misdated, receipt.page_views) == (misdated, 10 + len(others) - misdated)
