"""The page that a broken URL probably meant."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

LIKENESS = 0.8
MOST_SIBLINGS = 200  # that a name is compared with
SHORTEST_NAME = 4
SHORTEST_BEGINNING = 12  # of a name that was cut short

# What a faulty link or a sentence leaves on the end of a URL.
_JUNK = re.compile(r"""(?:[\s"'<>\\|]|%2[02]|%3[ce]|&\w+[;=]|https?:).*|[.,;:!)\]]+$""")
_ENDING = re.compile(r"(?:/index|/default)?\.[a-z]\w{1,4}$|/+$")

Numbers = tuple[str, ...]


class Corrections:
    """Holds the pages that work, the likeliest first.

    >>> pages = Corrections(["/docs/setup/", "/shop/clay-pots", "/post/12"])
    >>> [pages.of(url) for url in ('/Docs/setup/" target=', "/old/clay-pots.html", "/post/13")]
    ['/docs/setup/', '/shop/clay-pots', None]
    """

    def __init__(self, urls: Iterable[str]) -> None:
        self._folders: dict[str, dict[str, str]] = defaultdict(dict)
        self._names: dict[str, dict[str, str]] = defaultdict(dict)
        self._numbered: dict[str, dict[Numbers, list[str]]] = defaultdict(dict)
        for url in urls:
            folder, name = _split(url)
            self._folders[folder].setdefault(name, url)
            self._names[name].setdefault(folder, url)

    def of(self, url: str) -> str | None:
        """None where there is no clear answer, as a wrong one costs more than none."""
        whole, cleaned = _split(url), _split(_JUNK.sub("", url.lower()))
        found = self._same(*whole) or self._same(*cleaned) or self._moved(cleaned[1])
        found = found or self._misspelt(*cleaned)
        return found if found != url else None

    def _same(self, folder: str, name: str) -> str | None:
        return self._folders.get(folder, {}).get(name) if name else None

    def _moved(self, name: str) -> str | None:
        places = list(self._names.get(name, {}).values())
        is_telling = len(name) >= SHORTEST_NAME and not name.isdigit()
        return places[0] if is_telling and len(places) == 1 else None

    def _misspelt(self, folder: str, name: str) -> str | None:
        siblings = self._folders.get(folder)
        if not siblings or len(name) < SHORTEST_NAME:
            return None
        if len(name) >= SHORTEST_BEGINNING and not name[-1].isdigit():
            longer = [each for each in siblings if each.startswith(name)]
            if len(longer) == 1:
                return siblings[longer[0]]
        alike = self._by_numbers(folder).get(_numbers(name), [])[:MOST_SIBLINGS]
        close = get_close_matches(name, alike, 1, LIKENESS)
        return siblings[close[0]] if close else None

    def _by_numbers(self, folder: str) -> dict[Numbers, list[str]]:
        """A folder's names. One with another number is another thing, however alike."""
        if folder not in self._numbered:
            for name in self._folders[folder]:
                self._numbered[folder].setdefault(_numbers(name), []).append(name)
        return self._numbered[folder]


def _split(url: str) -> tuple[str, str]:
    """Its folder and its name, without capitals and an ending."""
    path, mark, query = url.lower().partition("?")
    folder, _, name = _ENDING.sub("", path).rpartition("/")
    return folder, name.replace("_", "-") + mark + query


def _numbers(name: str) -> Numbers:
    return tuple(re.findall(r"\d+", name))
