from io import BytesIO

import pytest

from profiling.queries.runs import current_run
from profiling.services.intake.uploads import receive
from tests.support.dashboard import BIKES, HATS, log_of

NEW = ["/shop/bikes/cargo"]
USUAL = [BIKES] * 100 + [HATS] * 100 + [["/blog"]] * 100


def leaves_after(site, run_jobs, days_with_newcomer):
    """Three sessions a day: 1% of the last days', but under the 0.15% that a leaf needs of all."""
    days = [USUAL] * (85 - days_with_newcomer) + [USUAL + [NEW] * 3] * days_with_newcomer
    receive(site, "access.log", BytesIO(log_of(days)))
    run_jobs("ingest", "parse", "track", "auto_run")
    return [leaf.prototypes for leaf in current_run(site).profiles.filter(is_leaf=True)]


@pytest.mark.parametrize(("days", "enters"), [(12, True), (5, False)])
def test_a_small_new_group_enters_the_tree_once_it_has_lasted(site, run_jobs, days, enters):
    assert ([NEW] in leaves_after(site, run_jobs, days)) == enters
