"""Where a request can end up. The numbers are stored, so they never change."""

from enum import IntEnum


class Outcome(IntEnum):
    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def label(self) -> str:
        return _WORDS[self][0]

    @property
    def explanation(self) -> str:
        return _WORDS[self][1]


class Kind(Outcome):
    """What a request was, if no robot made it."""

    PAGE_VIEW = 0
    ASSET = 1
    ERROR = 2
    OTHER_METHOD = 3
    EXCLUDED = 4
    SEEN_BEFORE = 5


class Reason(Outcome):
    """Why a visitor was taken for a robot. If several hold, the first is given."""

    MARKED = 10
    NAMED = 11
    PROGRAM = 12
    NO_AGENT = 13
    PROBES = 14
    LOGINS = 15
    ROBOTS_TXT = 16
    FEEDS = 17
    MONITOR = 18
    TOO_FAST = 19
    NO_ASSETS = 20


PERSON = 0
"""In place of a reason."""
BY_NUMBER: dict[int, Outcome] = {each: each for each in (*Kind, *Reason)}

_WORDS: dict[Outcome, tuple[str, str]] = {
    Kind.PAGE_VIEW: ("Page views", "A person opened a page."),
    Kind.ASSET: ("Assets", "Styles, scripts, images, feeds and other files that are not pages."),
    Kind.ERROR: ("Errors and redirects", "The answer was neither 200 nor 304."),
    Kind.OTHER_METHOD: ("Other methods", "POST, HEAD and the like, or no request at all."),
    Kind.EXCLUDED: ("Excluded by a rule", "The site's rules leave out this URL or its host."),
    Kind.SEEN_BEFORE: ("Seen before", "Another file holds the same line."),
    Reason.MARKED: ("Marked as a robot", "The site's rules name this user agent."),
    Reason.NAMED: ("Known robot", "Its user agent is on the list of robots, or says it is one."),
    Reason.PROGRAM: ("Not a browser", "Its user agent is a program's, and it did not browse."),
    Reason.NO_AGENT: ("No user agent", "It sent no user agent, while most visitors did."),
    Reason.PROBES: ("Exploit probes", "It looked for secrets, weak software or missing pages."),
    Reason.LOGINS: ("Login probes", "It did little but try to sign in."),
    Reason.ROBOTS_TXT: ("Read robots.txt", "It asked for robots.txt, and did not browse."),
    Reason.FEEDS: ("Feed polling", "It mostly fetched feeds or sitemaps, and no assets."),
    Reason.MONITOR: ("Monitor", "It asked for the same few pages at fixed intervals."),
    Reason.TOO_FAST: ("Inhuman rate", "It opened more pages than a person could."),
    Reason.NO_ASSETS: (
        "Never loaded an asset",
        "It claims to be a browser, but loaded no style, script or image, as people here do.",
    ),
}
