"""A small site whose sessions differ in all that they can be filtered by."""

from tests.support.dashboard import BIKES, HATS
from tests.support.intake import DAY, FIREFOX, HOUR, SITE, line

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) Mobile/15E148 Safari/604.1"
GOOGLE = "https://www.google.com/"


def arrival(walk, at, who, referrer="-", query="", agent=FIREFOX):
    """The lines of a session, with a style sheet for its first page."""
    links = [referrer, *(SITE + url for url in walk)]
    pages = [
        line(url + query * (not n), at + 40 * n, who, agent=agent, referrer=links[n])
        for n, url in enumerate(walk)
    ]
    return [*pages, line("/site.css", at + 1, who, agent=agent, referrer=links[1])]


LINES = [
    *arrival(BIKES, 0, 1, GOOGLE, "?gclid=1"),
    *arrival(["/blog"], 10, 2, GOOGLE, "?gclid=2", IPHONE),
    *arrival(HATS, 20, 3, GOOGLE, agent=IPHONE),
    *arrival(BIKES, DAY, 1),
    *arrival(HATS, DAY + HOUR, 4, query="?utm_source==news&utm_medium=email&utm_campaign=<b>May"),
]
