import json

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

from profiling.core.evaluation.kmeans import kmeans
from profiling.core.evaluation.runs import evaluate_run
from profiling.core.hunc.mining import mine
from profiling.core.hunc.settings import HuncSettings
from profiling.core.sessions.table import Sessions
from profiling.core.synthetic.planted import plant


def evaluated(sessions):
    tree = mine(sessions)
    return tree, json.loads(json.dumps(evaluate_run(tree, sessions, HuncSettings())))


def test_deeper_levels_fit_better_and_the_weights_count_every_member():
    tree, result = evaluated(plant(1500, noise=0).sessions)
    broad, specific = result["levels"]
    assert (broad["profiles"], specific["profiles"]) == (4, len(tree.leaves))
    assert broad["fit"] < specific["fit"]
    assert broad["variance"] > specific["variance"]
    sizes = {each["profile"]: sum(each["counts"]) for each in result["weights"]}
    assert sizes == {leaf.id: leaf.sessions for leaf in tree.specific_leaves}
    assert sum(result["url_weights"]) == sum(len(leaf.urls) for leaf in tree.leaves)


def test_the_population_gets_fitter():
    course = evaluated(plant(1500).sessions)[1]["convergence"]
    assert [each["generation"] for each in course] == list(range(11))
    assert course[0]["mean"] < course[-1]["mean"] <= course[-1]["best"]


def test_later_sessions_are_not_seen_in_mining():
    visits = [["/a", "/b"], ["/c", "/d"]] * 40 + [["/a", "/b"], ["/new", "/newer"]] * 10
    assert evaluated(Sessions.from_lists(visits))[1]["later"] == {
        "earlier_sessions": 80,
        "later_sessions": 20,
        "profiles": 2,
        "fit": 0.5,
        "kmeans_fit": 0.5,
        "placed": 0.5,
    }


@pytest.mark.parametrize("visits", [[], [["/a"]], [[f"/{page}"] for page in range(99)]])
def test_a_run_without_profiles_has_nothing_to_judge(visits):
    result = evaluated(Sessions.from_lists(visits))[1]
    assert (result["levels"], result["weights"], result["later"]) == ([], [], None)


def test_the_baseline_is_as_good_as_scikit_learn():
    rows = plant(1000, groups=8).sessions.matrix().toarray()
    centres, labels = kmeans(rows, 12, np.random.default_rng(0))
    peer = KMeans(12, n_init=3, random_state=0).fit(rows)
    assert ((rows - centres[labels]) ** 2).sum() < 1.02 * peer.inertia_


def test_kmeans_gives_the_same_on_sparse_rows_and_copes_with_too_many_centres():
    rows = np.repeat(np.eye(3), 4, axis=0)
    dense, sparse = (kmeans(each, 5, np.random.default_rng(0)) for each in (rows, csr_array(rows)))
    assert dense[1].tolist() == sparse[1].tolist()
    assert (dense[0][dense[1]] == rows).all()
