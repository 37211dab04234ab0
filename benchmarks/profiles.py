"""H-UNC beside scikit-learn's k-means, as a call and as a whole command."""

import sys
from functools import partial

from sklearn.cluster import KMeans

from benchmarks.harness import Bench, best_in_turn, time_call, time_command
from benchmarks.studies.profiles import unit_rows
from profiling.core.evaluation.fit import cluster_pages, leaf_pages
from profiling.core.evaluation.runs import evaluate_run
from profiling.core.hunc.mining import merge_portions, mine
from profiling.core.hunc.portions import mine_portion
from profiling.core.hunc.settings import TOP_DOWN, HuncSettings
from profiling.core.synthetic.log import write_log
from profiling.core.synthetic.planted import Planted, plant
from tests.support.programs import WEBMINE

GROUPS, PAGES, PAPER = 34, 17_665, 30_000
VARIANTS = {
    "site structure": HuncSettings(similarity="structure"),
    "MinPC": HuncSettings(similarity="minpc"),
    "top-down": HuncSettings(hierarchy=TOP_DOWN),
}
KMEANS_SCRIPT = f"""
import sys
import numpy as np, polars as pl
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
requests = pl.read_csv(sys.argv[1], has_header=False, separator=" ", columns=[0, 5])
clients, pages = (column.rank("dense").to_numpy() - 1 for column in requests)
opened = csr_matrix((np.ones(len(pages)), (clients, pages)))
KMeans({GROUPS + 1}, n_init=3, random_state=0).fit(normalize(opened))
"""


def run(bench: Bench) -> None:
    mine(plant(1000).sessions)  # loads the compiled code
    for count, pages in bench.pick([(PAPER, PAGES)], [(PAPER, 20 * PAGES), (1_000_000, PAGES)]):
        planted = plant(count, groups=GROUPS, sections=11, pages=pages, noise=0.3)
        given = f"{count:,} sessions, {pages:,} URLs"
        beside_kmeans(bench, planted, given)
    other_ways(bench, planted, given)
    commands(bench, planted, given)


def beside_kmeans(bench: Bench, planted: Planted, given: str) -> None:
    """K-means gets its matrix ready made, is told how many groups there are, and starts once."""
    sessions = planted.sessions
    ours = planted.found(leaf_pages(mine(sessions)), 0.75)
    bench.record("Mine", "Python", given, time_call(partial(mine, sessions)), f"{len(ours)} found")
    peer = KMeans(GROUPS + 1, n_init=1, random_state=0)
    cost = time_call(partial(peer.fit, unit_rows(sessions)), bench.pick(2, 1))
    theirs = planted.found(cluster_pages(sessions, peer.labels_), 0.75)
    bench.record("Mine", "scikit-learn KMeans", given, cost, f"{len(theirs)} found")


def other_ways(bench: Bench, planted: Planted, given: str) -> None:
    sessions, settings = planted.sessions, HuncSettings()
    for name, variant in VARIANTS.items():
        bench.record(
            f"Mine, {name}", "Python", given, time_call(partial(mine, sessions, variant), 1)
        )
    size = len(sessions) // 10
    parts = [sessions.take(slice(start, start + size)) for start in range(0, len(sessions), size)]
    cost = time_call(lambda: merge_portions((mine_portion(p, settings) for p in parts), parts), 1)
    bench.record("Mine in 10 portions", "Python", given, cost)
    tree = mine(sessions)
    bench.record("Assign", "Python", given, time_call(partial(tree.assign, sessions)))
    cost = time_call(partial(evaluate_run, tree, sessions, settings), 1)
    bench.record("Evaluate a run", "Python", given, cost)


def commands(bench: Bench, planted: Planted, given: str) -> None:
    log = bench.folder / "planted.log"
    with log.open("wb") as stream:
        write_log(planted.sessions, stream)
    rivals = {
        "webmine profiles": partial(time_command, [*WEBMINE, "profiles", log, "--keep-robots"]),
        "polars and KMeans": partial(time_command, [sys.executable, "-c", KMEANS_SCRIPT, log]),
    }
    for through, cost in best_in_turn(rivals, rounds=2).items():
        bench.record("Log to profiles", through, given, cost)
