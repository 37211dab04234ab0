"""The recommendation files. The `recommend` command uses them, so no Django here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from profiling.core.recommendations.reasons import Recommendation
from profiling.exports.csv import csv_chunks

BY_PAGE = ("page",)
BY_PROFILE = ("profile", "name")
BY_SESSION = ("session", "rank", "url", "score")
_RANKED = ("rank", "url", "score", "evidence", "sessions", "out_of", "reason")
_ROWS_PER_CHUNK = 5000

# Each list comes after the cells that say what it is for.
Lists = Iterable[tuple[Sequence[object], Iterable[Recommendation]]]


def ranked_csv(
    subject: Sequence[str], lists: Lists, titles: Mapping[str, str] | None = None
) -> Iterator[str]:
    """A row for each recommendation. They are many, so polars writes them."""
    import polars as pl

    from profiling.exports.frames import FORMULAS_AS_TEXT

    yield from csv_chunks([*subject, *_RANKED, *(["title"] if titles else [])], [])
    rows = _ranked_rows(lists)
    if titles:
        url = len(subject) + _RANKED.index("url")
        rows = ((*row, titles.get(str(row[url]))) for row in rows)
    while batch := list(islice(rows, _ROWS_PER_CHUNK)):
        table = pl.DataFrame(list(zip(*batch, strict=True)), orient="col").with_columns(
            FORMULAS_AS_TEXT
        )
        yield table.write_csv(include_header=False, line_terminator="\r\n", float_scientific=False)


def _ranked_rows(lists: Lists) -> Iterator[tuple[object, ...]]:
    for subject, recommendations in lists:
        for rank, each in enumerate(recommendations, 1):
            counts = each.kind, each.count, each.total
            yield (*subject, rank, each.url, float(each.score), *counts, each.reason)


def session_rows(answers: Iterable[Iterable[Recommendation]]) -> Iterator[list[object]]:
    for session, recommendations in enumerate(answers, 1):
        for rank, each in enumerate(recommendations, 1):
            yield [session, rank, each.url, each.score]
