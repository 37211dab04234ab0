"""The similarities that count exact pages only."""

import math

from profiling.core.compiled import inner
from profiling.core.similarity import MINPC


@inner
def set_similarity(code: int, shared: float, size: float, other_size: float) -> float:
    """MinPC, or else the cosine, of two sets of pages that have `shared` pages in common."""
    if shared == 0:
        return 0.0
    if code == MINPC:
        return shared / (size if size > other_size else other_size)
    return math.sqrt(shared * shared / (size * other_size))  # in this form, equal cosines tie
