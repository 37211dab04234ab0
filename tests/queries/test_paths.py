import polars as pl

from profiling.queries.paths import LEFT, OTHER, fold


def test_rare_pages_are_folded_together_and_no_session_is_lost():
    there = [(0, 1, page, 10 * page) for page in range(2, 12)]
    gone = [(1, page, LEFT, 10 * page) for page in range(2, 12)]
    steps = pl.DataFrame(there + gone, ["step", "page", "next", "sessions"], orient="row")
    second_pages = [(OTHER, 270), (11, 110), (10, 100), (9, 90), (8, 80)]
    assert fold({column.name: column.to_numpy() for column in steps}).rows() == [
        *((1, 1, page, sessions) for page, sessions in second_pages),
        *((2, page, LEFT, sessions) for page, sessions in second_pages),
    ]
