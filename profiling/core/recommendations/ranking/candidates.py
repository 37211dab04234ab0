"""Making shortlists: gather a session's candidates, sift them, and describe those that stay."""

from typing import Any, cast

from numba import typeof

from profiling.core.arrays import Floats, Ints, Singles
from profiling.core.recommendations.counting.evidence import Evidence, Pages
from profiling.core.recommendations.counting.groups import find_cosines
from profiling.core.recommendations.counting.origins import weigh_origins
from profiling.core.recommendations.loops import find_highest, inner, kernel
from profiling.core.recommendations.ranking import tally as t
from profiling.core.recommendations.ranking.explaining import explain
from profiling.core.recommendations.ranking.features import describe
from profiling.core.recommendations.ranking.paths import add_paths
from profiling.core.recommendations.ranking.questions import Questions
from profiling.core.recommendations.ranking.shortlists import Shortlists
from profiling.core.recommendations.ranking.sieves import SIEVES, Sieve
from profiling.core.recommendations.ranking.signals import add_folder, add_neighbours, add_profile
from profiling.core.recommendations.ranking.tally import Desk, Tally, new_desk, row_of
from profiling.core.recommendations.settings import LEARNED


class Shortlister:
    """For one thread at a time, since it has working space of its own."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.desk = evidence, new_desk(evidence)
        # numba would work out the types of all these arrays at each call: a seventh of an answer.
        example = evidence, Questions.of([]), SIEVES[LEARNED], self.desk, Shortlists.empty(0, 0)
        self._kernel = cast(Any, _shortlist).compile(tuple(map(typeof, example)))

    def shortlist(self, questions: Questions, method: str, length: int) -> Shortlists:
        lists = Shortlists.empty(len(questions.ends), length)
        self._kernel(self.evidence, questions, SIEVES[method], self.desk, lists)
        return lists


@kernel
def _shortlist(
    evidence: Evidence, questions: Questions, sieve: Sieve, desk: Desk, out: Shortlists
) -> None:
    # The steps are called from here, since each level of calls is compiled all over again.
    pages, neighbours, origins, paths, groups, folders = evidence
    tally, length = desk.tally, out.scores.shape[1]
    for question in range(len(questions.ends)):
        asked = questions.pages[questions.starts[question] : questions.ends[question]]
        seen = desk.seen[: _mark_seen(asked, pages.opened, tally.rows, desk.seen)]
        latest = seen[: sieve.depth]
        chances = desk.origins[: weigh_origins(latest, origins.holds, desk.origins)]
        add_neighbours(tally, latest, neighbours, pages, origins.links, chances)
        find_cosines(groups.by_page, seen, desk.cosines)
        mined = add_profile(tally, desk.cosines, groups, t.MINED)
        tracked = add_profile(tally, desk.cosines, groups, t.TRACKED)
        for page in pages.popular[: len(seen) + length]:
            row_of(tally, page)
        is_ranked, at_pair = sieve.is_ranked and len(seen) > 0, 0
        if is_ranked:
            add_folder(tally, seen[0], folders)
            at_pair = add_paths(tally, latest, paths)

        rows = desk.best[: _sift(tally, pages, sieve, desk.best[:length], out.scores[question])]
        entries, profiles = out.entries[question], (mined, tracked)
        explain(tally, rows, latest, profiles, sieve, pages, neighbours, folders, entries)
        if is_ranked:
            describe(tally, rows, seen, at_pair, pages, folders, out.features[question])
            out.ranked[question] = len(rows)
        if len(seen) == 0:  # every method falls back to popular pages, scored alike
            for place in range(len(rows)):
                out.scores[question, place] = tally.signals[rows[place], t.POPULARITY]
        _clear(tally, seen)


@inner
def _mark_seen(asked: Ints, opened: Singles, rows: Ints, seen: Ints) -> int:
    """List a session's distinct known pages, the last one first. Says how many."""
    count = 0
    for view in range(len(asked) - 1, -1, -1):
        page = asked[view]
        if opened[page] and rows[page] == t.NO_ROW:
            seen[count] = page
            count += 1
            rows[page] = -count
    return count


@inner
def _sift(tally: Tally, pages: Pages, sieve: Sieve, rows: Ints, scores: Floats) -> int:
    """Write the best candidates' rows and scores. Says how many."""
    for row in range(1, tally.last_row[0] + 1):
        tally.signals[row, t.POPULARITY] = pages.opened[tally.pages[row]] / pages.sessions
        score = 0.0
        for column in range(t.SIGNALS):
            score += sieve.weights[column] * tally.signals[row, column]
        tally.scores[row] = score
    found = find_highest(tally.scores[1 : tally.last_row[0] + 1], rows)
    for place in range(found):
        rows[place] += 1
        scores[place] = tally.scores[rows[place]]
    return found


@inner
def _clear(tally: Tally, seen: Ints) -> None:
    for page in seen:
        tally.rows[page] = t.NO_ROW
    for page in tally.pages[1 : tally.last_row[0] + 1]:
        tally.rows[page] = t.NO_ROW
    tally.last_row[0] = 0
