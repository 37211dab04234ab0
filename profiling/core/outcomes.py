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
    BACKGROUND = 6


class Reason(Outcome):
    """Why a visitor was set aside. All but staff are robots."""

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
    FORM_SPAM = 21
    REFERRER_SPAM = 22
    SCANNER_NETWORK = 23
    SWARM = 24
    STAFF = 30


class Basis(Outcome):
    """Why a visitor counts as a person."""

    MARKED = 40
    LOADED_ASSETS = 41
    RETURNING = 42
    CACHED = 43
    BARE_PAGES = 44
    UNTESTED = 45

    @property
    def is_confirmed(self) -> bool:
        return self in (Basis.MARKED, Basis.LOADED_ASSETS, Basis.RETURNING)


PERSON = 0
"""In place of a reason."""
BY_NUMBER: dict[int, Outcome] = {each: each for each in (*Kind, *Reason)}

_WORDS: dict[Outcome, tuple[str, str]] = {
    Kind.PAGE_VIEW: ("Page views", "A person opened a page."),
    Kind.ASSET: ("Assets", "Styles, scripts, images, feeds and other files that are not pages."),
    Kind.BACKGROUND: (
        "Background requests",
        "API calls, fragments, heartbeats and prefetches: the page asked for them, not the person.",
    ),
    Kind.ERROR: ("Errors and redirects", "The answer was neither 200 nor 304."),
    Kind.OTHER_METHOD: ("Other methods", "POST, HEAD and the like, or no request at all."),
    Kind.EXCLUDED: (
        "Excluded by a rule",
        "The site's rules leave out its URL, host, address or source.",
    ),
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
    Reason.FORM_SPAM: ("Form spam", "It posted a form on arriving, and never showed a page."),
    Reason.REFERRER_SPAM: (
        "Referrer spam",
        "It advertises a site in its referrer: those who come from there never click on.",
    ),
    Reason.SCANNER_NETWORK: (
        "Scanner in disguise",
        "It never showed a page, and a neighbouring address is a scanner's.",
    ),
    Reason.SWARM: ("Swarm", "Many addresses send this very user agent, and none of them browses."),
    Reason.STAFF: ("Staff", "It used the site's admin pages, as few visitors do."),
    Basis.MARKED: ("Marked as a person", "The site's rules name this user agent."),
    Basis.LOADED_ASSETS: ("Loaded assets", "It fetched styles, scripts or images, as browsers do."),
    Basis.RETURNING: ("Returning", "Its address loaded assets lately, so its cache may be full."),
    Basis.CACHED: (
        "Probably cached",
        "It loaded no assets, but had a page in its cache or came just before midnight.",
    ),
    Basis.BARE_PAGES: ("Pages without assets", "Nothing that it opened has assets to judge by."),
    Basis.UNTESTED: (
        "No sign of a robot",
        "The log has too few assets to judge by, and no other sign speaks against it.",
    ),
}
