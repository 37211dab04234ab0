"""A combined line that is cut short after its status has the shape of a common line."""

import numpy as np

from profiling.core.logs.formats.fields import Field
from profiling.core.logs.values.matches import Matches


def without_cut_lines(all_matches: list[Matches], unended: int | None) -> list[Matches]:
    """Among lines with an agent, a common line counts as cut if it lacks even its size, or if it
    stands between them and the server never writes two common lines in a row.

    `unended` is the index of a last line that has no line end.
    """
    common = [each for each in all_matches if each.form.is_common]
    longer = [each.lines.indexes for each in all_matches if common and each.found.has(Field.AGENT)]
    if not longer:
        return all_matches
    sized = np.sort(np.concatenate([each.lines.indexes[_have_a_size(each)] for each in common]))
    first, last = min(map(np.min, longer)), max(map(np.max, longer))
    inside = (sized > first) & ((sized < last) | (sized == unended))
    whole = sized if (np.diff(sized) == 1).any() else sized[~inside]
    kept = (
        each.where(np.isin(each.lines.indexes, whole)) if each.form.is_common else each
        for each in all_matches
    )
    return [each for each in kept if len(each.lines)]


def _have_a_size(matches: Matches) -> np.ndarray:
    return matches.found[Field.STATUS]["end"] < matches.lines.spans["end"]
