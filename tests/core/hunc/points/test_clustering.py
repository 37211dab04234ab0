from dataclasses import replace

import numpy as np
import pytest

from profiling.core.errors import InputError
from profiling.core.hunc.points.clustering import OUTLIER, cluster_points
from profiling.core.hunc.points.settings import PointSettings
from profiling.core.synthetic.planted import NOISE
from profiling.core.synthetic.points import noisy_clusters


def is_solved(made, centres):
    return len(centres) == len(made.centres) == made.found(centres)


@pytest.mark.parametrize("clusters", [3, 5])
def test_finds_clusters_of_unlike_size_and_density_in_a_quarter_of_noise(clusters):
    layouts = [noisy_clusters(clusters, 600, 0.25, seed=seed) for seed in range(100, 120)]
    assert sum(is_solved(made, cluster_points(made.points).centres) for made in layouts) >= 19


@pytest.mark.parametrize(("count", "dimensions"), [(40, 2), (600, 2), (600, 5)])
def test_pure_noise_has_no_cluster(count, dimensions):
    for seed in range(4):
        found = cluster_points(noisy_clusters(0, count, dimensions=dimensions, seed=seed).points)
        assert len(found.centres) == 0
        assert (found.labels == OUTLIER).all()


@pytest.mark.parametrize("dimensions", [2, 6])
def test_bounds_hold_the_members_and_leave_out_the_noise(dimensions):
    made = noisy_clusters(3, 4000, dimensions=dimensions)
    found = cluster_points(made.points)
    assert sorted(np.sqrt(found.scales)) == pytest.approx(sorted(made.deviations), rel=0.08)
    assert (found.labels[made.truth != NOISE] != OUTLIER).mean() == pytest.approx(0.995, abs=0.005)
    assert (found.labels[made.truth == NOISE] == OUTLIER).mean() > 0.8


def test_the_population_gathers_at_the_centres():
    made = noisy_clusters(3, 600)
    first, *_, last = cluster_points(made.points).generations

    def spread(population):
        return np.median(np.linalg.norm(population[:, None] - made.centres, axis=2).min(axis=1))

    assert spread(last) < spread(first) / 3


def test_a_long_cluster_is_one_cluster():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.normal(40, [8, 2], (700, 2)), rng.uniform(0, 100, (200, 2))])
    assert cluster_points(points).centres.tolist() == [pytest.approx([40, 40], abs=1)]


def test_a_far_stray_or_a_column_in_other_units_changes_nothing():
    made = noisy_clusters(3, 600)
    assert is_solved(made, cluster_points(np.vstack([made.points, [1e9, 0]])).centres)
    assert is_solved(made, cluster_points(made.points * [1, 5000]).centres / [1, 5000])


def test_clusters_in_a_row_are_not_taken_for_columns_in_unlike_units():
    found = cluster_points(np.random.default_rng(0).normal([[0, 0], [100, 0]] * 200))
    assert np.sqrt(found.scales) == pytest.approx([1, 1], abs=0.1)


@pytest.mark.filterwarnings("error")
def test_very_tight_clusters_in_many_columns_are_found():
    rng = np.random.default_rng(0)
    tight = [rng.normal(centre, 1e-4, (100, 10)) for centre in (0.1, 0.9)]
    found = cluster_points(np.vstack([*tight, rng.uniform(0, 1, (100, 10))]))
    assert np.bincount(found.labels - OUTLIER).tolist() == [100, 100, 100]


def test_rounded_values_are_not_clusters():
    assert len(cluster_points(np.random.default_rng(0).integers(0, 6, (900, 2))).centres) == 0


@pytest.mark.parametrize(
    "change",
    [{"seed": 1}, {"population": 7}, {"generations": 2}, {"crossover": 0}, {"mutation": 0}],
)
def test_the_search_depends_on_each_setting_and_on_nothing_else(change):
    points, usual = noisy_clusters(2, 200).points, PointSettings(generations=5)

    def last(settings):
        return cluster_points(points, settings).generations[-1].tolist()

    assert last(usual) == last(usual) != last(replace(usual, **change))


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (np.eye(5), "at least 20 points"),
        (np.ones((30, 2)), "same value"),
        (np.full((30, 2), np.nan), "must be a number"),
        (np.eye(30), "1 to 10 columns"),
    ],
)
def test_unusable_points_are_refused_with_the_cause(points, cause):
    with pytest.raises(InputError, match=cause):
        cluster_points(points)
