"""A page's title, links, `noindex` and sign-in form, from its HTML."""

import re
from contextlib import suppress
from dataclasses import dataclass
from html.parser import HTMLParser

import webencodings

from profiling.core.pages.titles import clean

WALL_LETTERS = 400  # a page with more to read only has a sign-in box at its side

_CHARSET = re.compile(rb"(?i)<meta[^>]{1,200}charset=[\"' ]?([\w-]{1,40})")
_SIGN_IN = re.compile(
    r"(?i)\b(?:(?:log|sign)[ -]?(?:in|on)|anmeld|connexion|iniciar sesi|inloggen|accedi)"
)
_UNSEEN = {"script", "style", "svg", "template"}


@dataclass(frozen=True)
class Markup:
    title: str
    base: str
    links: list[str]  # as written
    noindex: bool
    is_sign_in: bool


def read_markup(body: bytes, charset: str | None = None) -> Markup:
    """`charset` is the one that the headers name.

    >>> read_markup(b"<title>Tea &amp; cups</title><a href='/tea'>")
    Markup(title='Tea & cups', base='', links=['/tea'], noindex=False, is_sign_in=False)
    """
    declared = _CHARSET.search(body[:4096])
    label = charset or (declared[1].decode() if declared else "")
    page = _Parser()
    # Never closed, which takes quadratic time on some broken pages. It raises on some others.
    with suppress(AssertionError, ValueError):
        page.feed(webencodings.decode(body, webencodings.lookup(label) or "utf-8")[0])
    title = clean(page.title or "") or clean(page.shared_title)
    is_wall = page.letters < WALL_LETTERS or bool(_SIGN_IN.search(title))
    return Markup(title, page.base, page.links, page.noindex, page.asks_password and is_wall)


def says_noindex(directives: str) -> bool:
    return bool(re.search(r"(?i)\bnoindex\b|(?:^|,) ?none\b", directives))


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title: str | None = None
        self.shared_title = self.base = ""
        self.links: list[str] = []
        self.noindex = self.asks_password = self._in_title = False
        self.letters = self._unseen = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: (value or "").strip() for name, value in attrs}
        self._in_title = tag == "title" and self.title is None and not self._unseen
        if self._in_title:
            self.title = ""
        elif tag in _UNSEEN:
            self._unseen += 1
        elif tag in ("a", "area") and given.get("href"):
            self.links.append(given["href"])
        elif tag == "base":
            self.base = self.base or given.get("href", "")
        elif tag == "input":
            self.asks_password |= given.get("type", "").lower() == "password"
        elif tag == "meta" and given.get("name", "").lower() == "robots":
            self.noindex |= says_noindex(given.get("content", ""))
        elif tag == "meta" and given.get("property") == "og:title":
            self.shared_title = given.get("content", "")

    def handle_endtag(self, tag: str) -> None:
        self._in_title = False
        if tag in _UNSEEN and self._unseen:
            self._unseen -= 1

    def handle_data(self, data: str) -> None:
        if self._in_title:
            self.title = f"{self.title}{data}"
        elif not self._unseen:
            self.letters += len(data.strip())
