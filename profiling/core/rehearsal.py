"""A run through the core on a few made-up sessions, so that numba compiles before a log comes."""

import os
from tempfile import NamedTemporaryFile

import polars as pl

from profiling.core.facts.table import Facts, Frames
from profiling.core.recommendations.learning import learn
from profiling.core.recommendations.mined import with_profiles
from profiling.core.sessions.reading import read_logs
from profiling.core.synthetic.log import log_bytes
from profiling.core.synthetic.planted import plant


def rehearse() -> None:
    """Reading comes last: a log that is there already has its reader compiled by another core."""
    sessions = plant(400, groups=3, pages=50).sessions
    learn(with_profiles(sessions)).recommend(sessions.urls[:1])
    _count_facts()
    with NamedTemporaryFile(buffering=0) as log:
        log.write(log_bytes(sessions, assets=1))
        read_logs([log.name])


def _count_facts() -> None:
    sessions = pl.DataFrame({"views": [1], "visitor_number": [0]})
    facts = Facts(Frames(sessions, pl.DataFrame({"page": ["/"]}, {"page": pl.Categorical})))
    facts.count(facts.opened("/").astype(int))
    facts.page_visitors()


if __name__ == "__main__":
    os.nice(10)
    rehearse()
