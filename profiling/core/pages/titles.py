"""A title as it is shown: one short line, without the site's repeated name."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from unicodedata import normalize

LONGEST_TITLE = 200
MOST_NAMES = 3  # as in "Tea | Shop | Example Ltd"

# Control characters, and the marks that would turn the text beside a title round.
_UNSHOWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
SEPARATOR = re.compile(r" ?[|｜] ?| (?:[-–—·•»«›‹>/~:]|::|--) |: ")


def clean(title: str) -> str:
    """One line, cut to a length.

    >>> clean("  Green\\n tea\\u202e ")
    'Green tea'
    """
    words = _UNSHOWABLE.sub("", " ".join(title.split())).split()
    text = normalize("NFC", " ".join(words))
    return text if len(text) <= LONGEST_TITLE else f"{text[: LONGEST_TITLE - 1]}…"


def site_names(titles: Iterable[str]) -> list[str]:
    """The parts that most distinct titles start or end with, outermost first."""
    left, names = set(titles), list[str]()
    while len(names) < MOST_NAMES:
        ends: Counter[str] = Counter()
        for title in left:
            if len(parts := SEPARATOR.split(title)) > 1:
                ends.update(dict.fromkeys((parts[-1], parts[0]), 1))
        name = max(ends, key=lambda part: (ends[part], part), default="")
        if not _are_most(ends[name], len(left)):
            break
        names.append(name)
        left = {trim(title, [name]) for title in left}
    return names


def trim(title: str, names: Collection[str]) -> str:
    """Without the names at its ends, unless it is nothing else.

    >>> [trim(title, ["Shop"]) for title in ("Tea - green | Shop", "Shop: Cups", "Shop")]
    ['Tea - green', 'Cups', 'Shop']
    """
    for name in names:
        marks = list(SEPARATOR.finditer(title)) if title.endswith(name) else []
        if marks and title[marks[-1].end() :] == name:
            title = title[: marks[-1].start()] or title
        elif title.startswith(name) and (mark := SEPARATOR.match(title, len(name))):
            title = title[mark.end() :] or title
    return title


def stock_title(titles: Collection[str]) -> str | None:
    """One that most pages have, as in an app whose script sets the real ones. It tells nothing."""
    for title, count in Counter(titles).most_common(1):
        if _are_most(count, len(titles)):
            return title
    return None


def _are_most(count: int, total: int) -> bool:
    return count > max(1, total / 2)
