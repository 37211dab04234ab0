"""The types of the arrays that the core passes around."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
"""Numbers of pages, sessions or prototypes."""
Offsets = NDArray[np.int64]
"""Where each row starts in an array that holds all the rows, and where the last one ends."""
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Longs = NDArray[np.int64]
Flags = NDArray[np.bool_]
