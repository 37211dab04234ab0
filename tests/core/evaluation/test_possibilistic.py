import numpy as np

from profiling.core.evaluation.points import run_contest
from profiling.core.evaluation.possibilistic import possibilistic_cmeans
from profiling.core.hunc.points.settings import PointSettings
from profiling.core.synthetic.points import noisy_clusters


def test_finds_two_clusters_in_light_noise():
    made = noisy_clusters(2, 500, noise=0.05, seed=1)
    centres, scales = possibilistic_cmeans(made.points, 2, np.random.default_rng(0))
    assert made.found(centres) == 2
    assert (scales > 0).all()


def test_the_contest_labels_the_points_within_its_bounds():
    made = noisy_clusters(3, 600, 0.0, seed=0)
    labels = run_contest(made.points, PointSettings(), 3).answers["Possibilistic c-means"].labels
    assert len(set(labels.tolist()) - {-1}) > 1
    assert np.mean(labels >= 0) > 0.5
