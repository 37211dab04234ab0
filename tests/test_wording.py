import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiling import wording


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (None, "–"),
        (0, "0%"),
        (0.0004, "<0.1%"),
        (0.034, "3.4%"),
        (0.9999, ">99.9%"),
        (0.996, "99.6%"),
    ],
)
def test_a_share_is_not_rounded_to_nothing_or_to_everything(share, text):
    assert wording.percent(share) == text


def test_durations_show_their_two_largest_units():
    assert list(map(wording.duration, [9, 59.6, 3725])) == ["9 s", "1 min 0 s", "1 h 2 min"]


@given(st.text(min_size=1), st.integers(5, 40))
def test_shortened_text_fits_and_keeps_its_end(text, limit):
    short = wording.shorten(text, limit)
    assert (len(short), short[-1]) == (min(limit, len(text)), text[-1])


@pytest.mark.parametrize(
    ("url", "short"),
    [
        ("/shop/hats/", "/shop/hats/"),
        ("/shop/clothes/hats/wool/", "…/hats/wool/"),
        ("/shop/a-very-long-name", "…/a-v…long-name"),
        ("/a-very-very-long-name", "/a-ve…long-name"),
    ],
)
def test_a_url_loses_its_first_folders_before_its_name(url, short):
    assert wording.last_folders(url, 15) == short


def test_a_figure_that_rounds_to_nothing_has_no_sign():
    assert (wording.decimal(-0.0001), wording.number(-0.1)) == ("0.000", "0")
    assert wording.decimal(-0.001) == "-0.001"
