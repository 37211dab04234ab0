"""Numbers for URLs and other texts, so that sessions read at different times can be compared."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int32]


class Vocabulary(dict[str, int]):
    """Each word's place in `words`. Looking up a new word adds it.

    >>> Vocabulary(["/a", "/b"]).number(["/c", "/a", "/c"]).tolist()
    [2, 0, 2]
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = list(words)
        # Backwards, so that a repeated word has its first place.
        super().__init__(zip(reversed(self.words), reversed(range(len(self.words))), strict=True))

    def __missing__(self, word: str) -> int:
        self[word] = number = len(self.words)
        self.words.append(word)
        return number

    def number(self, words: Iterable[str]) -> Numbers:
        return np.fromiter(map(self.__getitem__, words), np.int32)

    def renumber(self, places: Numbers, words: Sequence[str]) -> Numbers:
        """The numbers of the words at some places in another list. Only those words are added.

        >>> Vocabulary(["/c"]).renumber(np.array([2, 1, 2]), ["/a", "/b", "/c"]).tolist()
        [0, 1, 0]
        """
        # One position wins each word's entry, which finds the distinct ones without a sort.
        table, positions = np.empty(len(words), np.int32), np.arange(len(places), dtype=np.int32)
        table[places] = positions
        distinct = places[table.take(places) == positions]
        table[distinct] = self.number(map(words.__getitem__, distinct.tolist()))
        return table.take(places)
