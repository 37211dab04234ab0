"""UNC on points, beside scikit-learn."""

from functools import partial

from sklearn.cluster import HDBSCAN, KMeans

from benchmarks.harness import Bench, time_call, time_result
from profiling.core.hunc.points.clustering import cluster_points
from profiling.core.hunc.points.reading import read_points
from profiling.core.synthetic.points import noisy_clusters


def run(bench: Bench) -> None:
    cluster_points(noisy_clusters(2, 200).points)  # so that no timing holds an import
    for count in bench.pick([1500], [10_000, 30_000]):
        points(bench, count)


def points(bench: Bench, count: int) -> None:
    made, given = noisy_clusters(5, count), f"{count:,} points"
    methods = {
        "Python": lambda: cluster_points(made.points).centres,
        "HDBSCAN": lambda: (
            HDBSCAN(count // 50, store_centers="centroid", copy=True).fit(made.points).centroids_
        ),
        "KMeans, told 5": lambda: KMeans(5, random_state=0).fit(made.points).cluster_centers_,
    }
    for name, method in methods.items():
        centres, cost = time_result(method)
        note = f"{made.found(centres)} of 5 found, {len(centres)} given"
        bench.record("Clusters in points", name, given, cost, note)
    text = "\n".join(f"{x:.4f},{y:.4f}" for x, y in made.points).encode()
    bench.record("Reading points", "Python", given, time_call(partial(read_points, text)))
