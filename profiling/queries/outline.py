"""The part of a tree that the explorer shows: its icicle and its outline draw the same lines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from profiling.queries.profile_share import Share


@dataclass(frozen=True)
class Line:
    share: Share
    depth: int
    is_open: bool  # whether its children follow


def matches(share: Share, words: str) -> bool:
    """Whether the words are in its name or in one of its pages."""
    texts = [share.title, *(share.profile.urls if share.profile else ())]
    return any(words.casefold() in text.casefold() for text in texts)


def outline(
    roots: Iterable[Share], levels: int, toggled: set[int], depth: int = 0
) -> Iterator[Line]:
    """Profiles are open down to a number of levels, but for those toggled the other way."""
    for share in roots:
        is_open = bool(share.children) and (depth + 1 < levels) != (share.number in toggled)
        yield Line(share, depth, is_open)
        if is_open:
            yield from outline(share.children, levels, toggled, depth + 1)


def found_outline(roots: Iterable[Share], words: str, depth: int = 0) -> Iterator[Line]:
    """The profiles that match, under their ancestors."""
    for share in roots:
        below = list(found_outline(share.children, words, depth + 1))
        if below or matches(share, words):
            yield Line(share, depth, bool(below))
            yield from below


def height(roots: Iterable[Share]) -> int:
    return max((1 + height(share.children) for share in roots), default=0)
