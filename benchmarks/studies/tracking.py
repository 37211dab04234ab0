"""What each part of the tracker adds: python -m benchmarks.studies.tracking [VISITS...]

A VISITS file is gzipped text with one visit a line, its pages separated by spaces.
"""

import gzip
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from profiling.core.evaluation.tracking import evaluate_tracker
from profiling.core.evaluation.tracking_scores import score_tracking, snapshots
from profiling.core.hunc.mining import mine
from profiling.core.sessions.table import Sessions
from profiling.core.streams.settings import TrackerSettings
from profiling.core.streams.tracker import Tracker
from tests.support.traffic import loosely_planted

SEEDS = range(2)
ORDERS = ("mixed", "forward", "reverse")
SHAPES = [(4000, 20, 350, 0.2), (16_000, 34, 18_000, 0.3)]  # sessions, groups, pages, noise
MEASURES = ("recall", "precision", "stale", "steadiness")
SETTINGS = {
    "As built": {},
    "Cosine": {"similarity": "cosine"},
    "16 subnets": {"subnets": 16},
    "No long-term store": {"store": 0},
    "τ = 100": {"memory": 100},
    "50 cells": {"cells": 50},
    "50 cells, none protected": {"cells": 50, "youth": 0},
}
CONSTANTS = {
    "No test for variants": {"variants.LEAST_GAIN": -np.inf},
    "No merging at all": {"variants.LEAST_GAIN": -np.inf, "population.MERGE_OVERLAP": 2.0},
    "No suppression": {"appraisal.SUPPRESSION": 0.0},
    "Scale unbounded": {"cells.LEAST_SCALE": 1e-9, "cells.MOST_SCALE": 1e9},
    "Page counts decay freely": {"cells.INERTIA": 1e-9},
    "Clones inherit nothing": {"network.HERITAGE": 0.0},
}


def streams():
    """In ordered streams every group comes twice, so that there is something to remember."""
    for (count, groups, pages, noise), order, seed in product(SHAPES, ORDERS, SEEDS):
        planted = loosely_planted(
            count, groups=groups, pages=pages, noise=noise, order=order, seed=seed
        )
        rows = np.argsort(np.arange(count) % 2, kind="stable")
        yield planted.sessions.take(rows), planted.truth[rows], [g.urls for g in planted.groups]


def measure(cases, choices):
    for label, settings in choices.items():
        table = []
        for sessions, labels, trends in cases:
            tracker = Tracker(TrackerSettings(**settings))
            taken = list(snapshots(tracker, sessions, len(sessions) // 40))
            scores = score_tracking(taken, labels, trends, 300, 0.75)
            table.append([scores[name] for name in MEASURES])
        means = np.nanmean(np.array(table, float), axis=0)
        print(f"| {label} |", " | ".join(f"{mean:.3f}" for mean in means), "|", flush=True)


def on_visits(mined, label):
    for name, (tree, sessions) in mined.items():
        for order, scenario in evaluate_tracker(tree, sessions)["scenarios"].items():
            scores = (trial["scores"] for trial in scenario["trials"].values())
            figures = (f"{each['recall']:.2f} | {each['precision']:.2f} |" for each in scores)
            print(f"| {label} | {name} | {order} |", *figures, flush=True)


def compiled_afresh(constants, study, *arguments):
    """numba builds constants into its kernels, so a change needs its own process and cache."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        with ProcessPoolExecutor(1, get_context("spawn"), change, (constants,)) as pool:
            pool.submit(study, *arguments).result()
        del os.environ["NUMBA_CACHE_DIR"]


def change(constants):
    for name, value in constants.items():
        module, constant = name.split(".")
        setattr(import_module(f"profiling.core.streams.{module}"), constant, value)


def mine_visits(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        sessions = Sessions.from_lists(map(str.split, lines)).take(slice(-30_000, None))
    return mine(sessions), sessions


def main(paths):
    if paths:
        mined = {Path(path).name: mine_visits(path) for path in paths}
        print("| Tracker | Visits | Order | MinPC recall | precision | Cosine recall | precision |")
        on_visits(mined, "As built")
        compiled_afresh({"population.VARIED": 0}, on_visits, mined, "Short cells have variants")
        return
    cases = list(streams())
    print("| Tracker |", " | ".join(MEASURES), "|")
    measure(cases, SETTINGS)
    for label, constants in CONSTANTS.items():
        compiled_afresh(constants, measure, cases, {label: {}})


if __name__ == "__main__":
    main(sys.argv[1:])
