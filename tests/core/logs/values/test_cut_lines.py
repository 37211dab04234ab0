import pytest

from tests.support.logs import Log, line

COMBINED = line("/combined")
COMMON = line("/common").partition(b' "-"')[0] + b"\n"
SIZELESS = COMMON.replace(b" 512", b"")


@pytest.mark.parametrize("front", [b"", b"example.com ", b"Mar  1 10:00:00 web1 nginx: "])
def test_a_line_is_unreadable_wherever_it_was_cut(front):
    whole = front + COMBINED
    cuts = [whole[:length] + b"\n" for length in range(1, len(whole) - 1)]
    log = Log(whole.join([b"", *cuts, b""]))
    assert log.unreadable == list(range(2, 2 * len(cuts) + 1, 2))


@pytest.mark.parametrize(
    ("logged", "unreadable"),
    [
        ([COMBINED, COMMON.strip()], [2]),
        ([COMBINED, SIZELESS], [2]),
        ([COMMON, COMBINED, COMMON], []),
        ([COMBINED, COMMON, COMBINED, COMMON, COMMON, COMBINED], []),
        ([COMMON, SIZELESS], []),
        ([COMBINED, SIZELESS, SIZELESS], []),
    ],
    ids=["no line end", "no size", "format changed", "two formats", "all common", "never a size"],
)
def test_a_cut_line_is_told_from_a_common_one(logged, unreadable):
    assert Log(b"".join(logged)).unreadable == unreadable


@pytest.mark.parametrize("length", [5, 8, *range(17, 66, 4), 70, 90])
def test_a_cut_line_is_not_mixed_up_with_the_next(length):
    log = Log(line("/a") + line("/cut", client="198.51.100.7")[:length] + line("/b"))
    assert (log["target"], log.unreadable) == (["/a"], [2])
