"""Trackers as bytes."""

from dataclasses import asdict
from typing import Any

import numpy as np

from profiling.core.archives import pack, unpack
from profiling.core.streams.changes import Story
from profiling.core.streams.layout import CELL, Table
from profiling.core.streams.settings import TrackerSettings
from profiling.core.streams.tracker import Tracker
from profiling.core.streams.trends import Trends
from profiling.core.streams.window import Window
from profiling.core.vocabulary import Vocabulary

VERSION = 1

Header = dict[str, Any]
Arrays = dict[str, Table]


def dump_tracker(tracker: Tracker) -> bytes:
    return pack(*_tracker_parts(tracker), VERSION)


def load_tracker(saved: bytes) -> Tracker:
    """A tracker that goes on exactly as the saved one would have."""
    return _tracker(*unpack(saved, VERSION, "tracker"))


def dump_trends(trends: Trends) -> bytes:
    header, arrays = _tracker_parts(trends.tracker)
    window = trends.window
    window.prune()
    header |= {
        "memory_days": trends.memory_days,
        "stories": list(trends.stories.items()),
        "sample_urls": window.vocabulary.words,
    }
    arrays |= {
        "days": window.days,
        "totals": window.totals,
        "lengths": _narrowed(np.diff(window.offsets)),
        "views": _narrowed(window.views),
    }
    return pack(header, arrays, VERSION)


def load_trends(saved: bytes) -> Trends:
    header, arrays = unpack(saved, VERSION, "tracker")
    offsets = np.append(0, arrays["lengths"].cumsum(dtype=np.int64))
    views, vocabulary = arrays["views"].astype(np.int32), Vocabulary(header["sample_urls"])
    window = Window(arrays["days"], arrays["totals"], offsets, views, vocabulary)
    stories = {number: Story(*story) for number, story in header["stories"]}
    return Trends(header["memory_days"], _tracker(header, arrays), window, stories)


def _narrowed(counts: Table) -> Table:
    """Fewer bytes are quicker to compress."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def _tracker_parts(tracker: Tracker) -> tuple[Header, Arrays]:
    tracker.prune()
    header = {"settings": asdict(tracker.settings), "urls": tracker.vocabulary.words}
    norms = tracker.subnets.norms
    return header, {"network": tracker.network, "cells": tracker.cells, "norms": norms}


def _tracker(header: Header, arrays: Arrays) -> Tracker:
    tracker = Tracker(TrackerSettings(**header["settings"]))
    tracker.network[:] = arrays["network"]
    for name in CELL.names or ():
        tracker.cells[name] = arrays["cells"][name]
    tracker.subnets.norms[:] = arrays["norms"]
    tracker.vocabulary = Vocabulary(header["urls"])
    tracker.prune()  # which builds the index
    return tracker
