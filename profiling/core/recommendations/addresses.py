"""From the address that a browser shows to the page that the logs call it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from unicodedata import normalize
from urllib.parse import parse_qsl, unquote, urlsplit

_OPTIONAL_END = re.compile(r"/(?:(?:index|default)\.(?:html?|php|aspx?))?(?:;jsessionid=.*)?$")


def plain_spelling(url: str) -> str:
    """The same for addresses that nearly every server answers with the same page.

    >>> {plain_spelling(url) for url in ("/fees", "/Fees/", "/fees/index.html")}
    {'/fees/'}
    """
    path, mark, query = normalize("NFC", url).partition("?")
    path = _OPTIONAL_END.sub("", path.lower().removeprefix("www."))
    return f"{path}/{mark}{query}"


class Addresses:
    """
    >>> pages = Addresses({"/café": 0, "/plant?id=7": 1}, ["/café"])
    >>> pages.find("https://example.com/caf%C3%A9/#menu"), pages.find("/plant?utm_source=x&id=7")
    (0, 1)
    """

    def __init__(self, index: Mapping[str, int], offered: Iterable[str]) -> None:
        """All of a page's spellings stand for one: the `offered`, or else the last in `index`."""
        plain = {url: plain_spelling(url) for url in index}
        self.spellings = {plain[url]: index[url] for url in (*index, *offered)}
        self.index = {url: self.spellings[plain[url]] for url in index}
        # By path: the parameters that tell its pages apart.
        self.naming: dict[str, set[str]] = defaultdict(set)
        for url in self.spellings:
            path, _, query = url.partition("?")
            if query:
                self.naming[path].update(pair.partition("=")[0] for pair in query.split("&"))

    def find(self, url: str) -> int | None:
        if url in self.index:
            return self.index[url]
        try:
            parts = urlsplit(url)
        except ValueError:
            return None
        path = unquote(parts.path or "/") if parts.netloc else unquote(parts.path)
        # A site of several hosts has the host in its pages' names.
        for place in map(plain_spelling, filter(None, (f"{parts.hostname or ''}{path}", path))):
            naming = self.naming.get(place, ())
            pairs = sorted(pair for pair in parse_qsl(parts.query) if pair[0] in naming)
            name = f"{place}?{'&'.join(map('='.join, pairs))}" if pairs else place
            if name in self.spellings:
                return self.spellings[name]
        return None
