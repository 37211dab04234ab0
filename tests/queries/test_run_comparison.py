from dataclasses import asdict

from profiling.core.hunc.mining import mine
from profiling.core.hunc.settings import TOP_DOWN, HuncSettings
from profiling.core.synthetic.planted import plant
from profiling.models.runs import Run
from profiling.queries.run_comparison import compare_runs
from profiling.services.runs.trees import publish_tree
from tests.support.runs import FIRST, LAST


def test_a_flat_and_a_deep_tree_of_the_same_leaves_match_in_full(site):
    runs, sessions = [], plant(1000).sessions
    for levels in (1, 3):
        settings = HuncSettings(levels=levels, hierarchy=TOP_DOWN)
        run = Run(site=site, first_day=FIRST, last_day=LAST, settings=asdict(settings))
        runs.append(publish_tree(run, mine(sessions, settings)))
    assert runs[0].profiles.count() < runs[1].profiles.count()
    found = compare_runs(*runs)
    assert len(found.matched) == 12
    assert found.new == found.vanished == []
