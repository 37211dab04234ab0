"""What the recommender's compiled loops share. They are handed every array that they write to."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from profiling.core import compiled

# Without counting references to arrays or checking divisors, loops compile and run much faster.
kernel = partial(compiled.kernel, _nrt=False, error_model="numpy", fastmath={"reassoc", "contract"})
inner = partial(compiled.inner, _nrt=False, error_model="numpy", fastmath={"reassoc", "contract"})

NONE = -1

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]


@inner
def find_highest(scores: Doubles, places: Ints) -> int:
    """Write the places of the highest scores, best and then earliest first. Says how many."""
    found = 0
    for place in range(len(scores)):
        if found < len(places):
            found += 1
        elif scores[place] <= scores[places[found - 1]]:
            continue
        rank = found - 1
        while rank > 0 and scores[place] > scores[places[rank - 1]]:
            places[rank] = places[rank - 1]
            rank -= 1
        places[rank] = place
    return found
