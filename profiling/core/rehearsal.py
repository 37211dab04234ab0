"""A run through the core on a few made-up sessions, so that numba compiles before a log comes."""

import os
from tempfile import NamedTemporaryFile

from profiling.core.recommendations.learning import learn
from profiling.core.recommendations.mined import with_profiles
from profiling.core.sessions.reading import read_logs
from profiling.core.synthetic.log import log_bytes
from profiling.core.synthetic.planted import plant


def rehearse() -> None:
    """Reading comes last: a log that is there already has its reader compiled by another core."""
    sessions = plant(400, groups=3, pages=50).sessions
    learn(with_profiles(sessions)).recommend(sessions.urls[:1])
    with NamedTemporaryFile(buffering=0) as log:
        log.write(log_bytes(sessions, assets=1))
        read_logs([log.name])


if __name__ == "__main__":
    os.nice(10)
    rehearse()
