"""A combined line that is cut short after its status has the shape of a common line."""

import numpy as np

from profiling.core.logs.formats.fields import Field
from profiling.core.logs.values.matches import Matches


def without_cut_lines(all_matches: list[Matches], unended: int | None) -> list[Matches]:
    """`unended` is the index of a last line that has no line end."""
    common = [each for each in all_matches if each.form.is_common]
    longer = [each.lines.indexes for each in all_matches if common and each.found.has(Field.AGENT)]
    if not longer:
        return all_matches
    cut = _cut_indexes(common, np.concatenate(longer), unended)
    kept = (each.where(~np.isin(each.lines.indexes, cut)) for each in all_matches)
    return [each for each in kept if len(each.lines)]


def _cut_indexes(common: list[Matches], longer: np.ndarray, unended: int | None) -> np.ndarray:
    """Those that lack even their size, and those that stand between `longer` lines."""
    indexes = np.concatenate([each.lines.indexes for each in common])
    has_size = np.concatenate(
        [each.found[Field.STATUS]["end"] < each.lines.spans["end"] for each in common]
    )
    sizeless, sized = _unless_usual(indexes[~has_size]), _unless_usual(indexes[has_size])
    between = (sized > longer.min()) & ((sized < longer.max()) | (sized == unended))
    return np.concatenate([sizeless, sized[between]])


def _unless_usual(indexes: np.ndarray) -> np.ndarray:
    """Two in a row show that the server writes such lines."""
    return indexes[:0] if np.isin(indexes + 1, indexes).any() else indexes
