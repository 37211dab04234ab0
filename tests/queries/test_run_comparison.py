from dataclasses import asdict

from profiling.core.hunc.mining import mine
from profiling.core.hunc.settings import TOP_DOWN, HuncSettings
from profiling.core.synthetic.planted import plant
from profiling.models.runs import Run
from profiling.queries.run_comparison import compare_runs
from profiling.services.runs.trees import publish_tree
from tests.support.runs import FIRST, LAST, flat_run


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


def test_a_profile_whose_pages_went_to_two_others_is_said_to_have_split(site):
    old = flat_run(site, "/a /b /c /d /e /f /g")
    (gone,) = compare_runs(old, flat_run(site, "/a /b /c", "/d /e /f")).vanished
    assert (gone.split_into, gone.merged_into) == ("/a /b /c; /d /e /f", None)


def test_runs_are_paired_as_names_are_carried(site):
    runs = [flat_run(site, visit) for visit in ("/a /b /c /d", "/b /c /d /e", "/c /d /e /f")]
    (pair,) = compare_runs(runs[0], runs[2]).matched
    assert (pair.old.number, pair.similarity) == (pair.new.number, 0.5)
