"""The rows of the recommendation files. The `recommend` command uses them, so no Django here."""

from collections.abc import Iterable, Iterator, Sequence

from profiling.core.recommendations.reasons import Recommendation

_COLUMNS = ("rank", "url", "score", "evidence", "sessions", "out_of", "reason")
BY_PAGE = ("page", *_COLUMNS)
BY_PROFILE = ("profile", "name", *_COLUMNS)
BY_SESSION = ("session", "rank", "url", "score")


def ranked_rows(
    lists: Iterable[tuple[Sequence[object], Iterable[Recommendation]]],
) -> Iterator[list[object]]:
    """A row for each recommendation, after the cells that say what its list is for."""
    for subject, recommendations in lists:
        for rank, each in enumerate(recommendations, 1):
            counts = [each.kind, each.count, each.total]
            yield [*subject, rank, each.url, each.score, *counts, each.reason]


def session_rows(answers: Iterable[Iterable[Recommendation]]) -> Iterator[list[object]]:
    for session, recommendations in enumerate(answers, 1):
        for rank, each in enumerate(recommendations, 1):
            yield [session, rank, each.url, each.score]
