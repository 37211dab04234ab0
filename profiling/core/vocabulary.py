"""Numbers for URLs and other texts, so that sessions read at different times can be compared."""

from collections.abc import Iterable, Sequence

import numpy as np

from profiling.core.arrays import Ints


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

    def number(self, words: Iterable[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, words), np.int32)

    def renumber(self, places: Ints, words: Sequence[str]) -> Ints:
        """The numbers of the words at some places in another list. Only those words are added.

        >>> Vocabulary(["/c"]).renumber(np.array([2, 1, 2]), ["/a", "/b", "/c"]).tolist()
        [0, 1, 0]
        """
        used, numbers = only_used(places, words)
        return self.number(used).take(numbers)


def only_used(places: Ints, words: Sequence[str]) -> tuple[list[str], Ints]:
    """The words at some places, each once, and the same places in that shorter list.

    >>> only_used(np.array([2, 0, 0]), ["/a", "/b", "/c"])
    (['/c', '/a'], array([0, 1, 1], dtype=int32))
    """
    # One position wins each word's entry, which finds the distinct ones without a sort.
    table, positions = np.empty(len(words), np.int32), np.arange(len(places), dtype=np.int32)
    table[places] = positions
    distinct = places[table.take(places) == positions]
    table[distinct] = positions[: len(distinct)]
    return [words[place] for place in distinct.tolist()], table.take(places)
