"""Which profile a session counts for: the nearest by MinPC, if it is a fair match."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from profiling.core.compiled import bare_kernel
from profiling.core.sessions.table import Sessions
from profiling.core.similarity import MINPC
from profiling.core.similarity.sets import set_similarity
from profiling.core.streams.cells import FAIR_MATCH
from profiling.core.streams.index import Index, distinct_pages, new_index, touch
from profiling.core.streams.layout import CELL, SLOTS, Table
from profiling.core.vocabulary import Vocabulary

Pages = tuple[str, ...]


class Placing(NamedTuple):
    """For each session."""

    rows: NDArray[np.int64]  # its first nearest prototype; one past the last if it has none
    tied: NDArray[np.bool_]  # whether a later one is as near


class Prototypes:
    """Profiles' main pages, for placing sessions whose pages are numbered by `vocabulary`."""

    def __init__(self, pages: Iterable[Iterable[str]], vocabulary: Vocabulary) -> None:
        self.pages: list[Pages] = [tuple(urls) for urls in pages]
        self.vocabulary = vocabulary
        self._cells = cells = np.zeros(len(self.pages), CELL)
        cells["size"] = [len(urls) for urls in self.pages]
        main_slots = np.arange(SLOTS) < cells["size"][:, None]
        cells["pages"][main_slots] = vocabulary.number(chain.from_iterable(self.pages))

    def count(self, sessions: Sessions) -> list[int]:
        """How many of the sessions each one has."""
        rows, _ = self.place(sessions.offsets, sessions.pages, np.arange(len(sessions)))
        return np.bincount(rows, minlength=len(self.pages))[: len(self.pages)].tolist()

    def place(self, offsets: Table, views: Table, which: Table) -> Placing:
        """The sessions `views[offsets[i]:offsets[i + 1]]`, for each `i` in `which`."""
        placing = Placing(np.full(len(which), len(self.pages)), np.zeros(len(which), np.bool_))
        index = new_index(self._cells, len(self.vocabulary))
        _place(self._cells, index, offsets, views, which, *placing)
        return placing

    def telling_pages(self, prototypes: Iterable[Pages]) -> NDArray[np.bool_]:
        """A mask of a few rare pages: a fair match for one of the prototypes has one of them."""
        holders = Counter(chain.from_iterable(self.pages))
        telling = np.zeros(len(self.vocabulary), np.bool_)
        for pages in prototypes:
            may_lack = int((1 - FAIR_MATCH) * len(pages))
            rarest = sorted(pages, key=holders.__getitem__)[: may_lack + 1]
            telling[self.vocabulary.number(rarest)] = True
        return telling


@bare_kernel
def _place(
    cells: Table, index: Index, offsets: Table, views: Table, which: Table, rows: Table, tied: Table
) -> None:
    for place, number in enumerate(which):
        length = distinct_pages(index, views[offsets[number] : offsets[number + 1]])
        least, best = math.ceil(FAIR_MATCH * length), 0.0
        for row in index.found[: touch(cells, index, index.session[:length], least)]:
            match = set_similarity(MINPC, cells[row]["shared"], cells[row]["size"], length)
            if match == best:
                tied[place] = True
            elif match > best and match >= FAIR_MATCH:
                best, rows[place], tied[place] = match, row, False
