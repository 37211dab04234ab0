"""Finding IP addresses in other text, where they must not be kept."""

import re

import polars as pl

MASK = "[address]"

# A URL may have been percent-encoded more often than it is decoded.
_DOT, _COLON = r"(?:\.|%(?:25)*2[eE])", r"(?::|%(?:25)*3[aA])"
_GROUP = "[0-9a-fA-F]{1,4}"
_NEXT_GROUP = f"(?:{_COLON}{_GROUP})"
_BYTE = "(?:25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])"
IPV4 = rf"{_BYTE}(?:{_DOT}{_BYTE}){{3}}"
# Only the public, private and link-local ranges, so that a name like `Feed::Add` is none.
_FIRST_GROUP = "(?:[23][0-9a-fA-F]{3}|[fF][cdCD][0-9a-fA-F]{2}|[fF][eE]80)"
IPV6 = (
    f"{_FIRST_GROUP}(?:{_NEXT_GROUP}{{7}}"
    f"|{_NEXT_GROUP}{{0,6}}{_COLON}{{2}}(?:{_GROUP}{_NEXT_GROUP}{{0,6}})?)"
)
ADDRESS = f"{IPV4}|{IPV6}"

_NUMBER_START = r"(?:(?<![0-9])|(?<=%[0-9a-fA-F]{2}))"
_VERSION = r"[0-9](?:\.(?:[12]?[0-9]|3[01])){3}(?![0-9])"
_IN_URL = re.compile(rf"{IPV6}|{_NUMBER_START}(?<!\b[vV])(?!{_VERSION}){IPV4}(?![0-9])")
_PRODUCTS = [
    "rv:",
    "Chrome/",
    "CriOS/",
    "Firefox/",
    "Safari/",
    "Edg/",
    "OPR/",
    "Version/",
    "WebKit/",
    "Browser/",
]
_NO_PRODUCT = "".join(f"(?<!{product})" for product in _PRODUCTS)
_IN_AGENT = re.compile(
    rf"{IPV6}|(?<![0-9])(?<![0-9]\.)(?=[0-9]){_NO_PRODUCT}{IPV4}(?<!\.0)(?![0-9])"
)


def mask_urls(texts: pl.Series) -> pl.Series:
    """Put `MASK` for each address. Four small numbers, or any after a `v`, are a version.

    >>> mask_urls(pl.Series(["/whois/192.0.2.1", "/2.4.1.12/notes", "/v12.0.1.40"])).to_list()
    ['/whois/[address]', '/2.4.1.12/notes', '/v12.0.1.40']
    """
    return _masked(texts, _IN_URL, MASK)


def mask(text: str) -> str:
    """As `mask_urls`, for one text."""
    return _IN_URL.sub(MASK, text)


def mask_agents(agents: pl.Series) -> pl.Series:
    """Put `*` for each address, as a rule would. A browser's version, or one ending in 0, is none.

    >>> mask_agents(pl.Series(["Chrome/141.0.0.0 Proxy/192.0.2.1, http://192.0.2.2/"]))[0]
    'Chrome/141.0.0.0 Proxy/*, http://*/'
    """
    return _masked(agents, _IN_AGENT, "*")


def _masked(texts: pl.Series, address: re.Pattern[str], mask: str) -> pl.Series:
    rows = texts.str.contains(ADDRESS).arg_true()  # polars is quick, but cannot look around
    if rows.is_empty():
        return texts
    return texts.clone().scatter(rows, [address.sub(mask, text) for text in texts.gather(rows)])
