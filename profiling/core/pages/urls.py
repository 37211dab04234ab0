"""Taking requested URLs and referrers apart."""

import posixpath
import re
from unicodedata import normalize
from urllib.parse import unquote

import polars as pl

MAX_HOST = 253
MAX_PATH = 1000
# Decoded, these would change what a link or a rule means.
RESERVED_IN_PATH = "%/?#:@;&=+$*[]\\"
RESERVED_IN_QUERY = "%#&=+*"
SEARCH_ENGINES = (
    r"(?:^|\.)(?:google|bing|duckduckgo|yahoo|yandex|baidu|ecosia|qwant|naver|seznam|startpage"
    r"|brave|kagi)\.[a-z.]{2,7}$|googlequicksearchbox"
)
_NATIONAL_SEARCH = r"^(?:[a-z]{2}\.)?(?:search\.)?(google|bing|yahoo|yandex)(?:\.[a-z]{2,3}){1,2}$"
SESSION_IN_PATH = r"(?i);(?:jsessionid|phpsessid|sid)=[^/]*|/\([a-z]\([a-z0-9]{16,}\)\)"
_UNSHOWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\udc80-\udcff]")
_INDEX = r"(?i)/(?:(?:index\.(?:s?html?|php)|default\.(?:aspx?|html?)))?$"
# Where frameworks fetch a page's data, and how to get the page's path from that.
_ROUTE_PATHS = {
    r"^/_next/data/[^/]+(?:/index|(/.*))\.json$": "${1}",  # Next.js' pages router
    r"^(.*)/__data\.json$": "${1}",  # SvelteKit
    r"^(.*)/_payload\.js(?:on)?$": "${1}",  # Nuxt
    r"^/page-data(?:/index|(/.*))/page-data\.json$": "${1}/",  # Gatsby
}
_ROUTE_PARAMETER = r"(?:^|&)(?:_rsc|x-sveltekit-[\w-]+)(?:=[^&]*)?"


def decode(texts: pl.Series, reserved: str = RESERVED_IN_PATH) -> pl.Series:
    """Undo percent-encoding, except of reserved and control characters and bytes that are no UTF-8.

    >>> decode(pl.Series(["/h%c3%aatre", "/C%23%2f100%2525", "/a%0ab%ea"])).to_list()
    ['/hêtre', '/C%23%2F100%2525', '/a%0Ab%EA']
    """
    rows = texts.str.contains("%", literal=True).arg_true()
    if rows.is_empty():
        return texts
    # Encoded once more, the reserved ones come out as they went in.
    guard = re.compile("(?i)%(" + "|".join(f"{ord(each):02X}" for each in reserved) + ")")
    guarded = (
        guard.sub(lambda found: f"%25{found[1].upper()}", text) for text in texts.gather(rows)
    )
    decoded = (
        _UNSHOWABLE.sub(_encode, unquote(text, errors="surrogateescape")) for text in guarded
    )
    return texts.clone().scatter(rows, [normalize("NFC", text) for text in decoded])


def _encode(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogateescape"))


def plain_hosts(hosts: pl.Series) -> pl.Series:
    """Hosts without `www.`. One named by its address, or a catch-all, says nothing: it is empty."""
    unnamed = r"^(?:.*[0-9]{1,3}(?:[.-][0-9]{1,3}){3}.*|.*:.*|localhost|_|\*)$"
    return (
        hosts.str.head(MAX_HOST)
        .str.to_lowercase()
        .str.replace(r"^www\d?\.", "")
        .str.replace(unnamed, "")
    )


def split_targets(targets: pl.Series) -> pl.DataFrame:
    """Each target's decoded and normalised `path`, and its `query` as it came."""
    parts = targets.str.splitn("#", 2).struct[0].str.splitn("?", 2).struct.unnest()
    paths = decode(parts.to_series(0).str.replace_all(SESSION_IN_PATH, "").str.head(MAX_PATH))
    paths = paths.str.replace_all("//+", "/").replace("", "/")
    dotted = paths.str.contains(r"/\.\.?(?:/|$)").arg_true()
    if len(dotted):
        paths = paths.scatter(dotted, [_resolve_dots(path) for path in paths.gather(dotted)])
    return pl.DataFrame({"path": paths, "query": parts.to_series(1).fill_null("")})


def _resolve_dots(path: str) -> str:
    resolved = posixpath.normpath(path)
    return f"{resolved.rstrip('/')}/" if path.endswith(("/", "/.", "/..")) else resolved


def pages_of_routes(targets: pl.DataFrame) -> pl.DataFrame:
    """Put the page in place of each `route`: a script's request for a page's data.

    >>> routes = split_targets(pl.Series(["/a?x=1&_rsc=k", "/page-data/b/page-data.json", "/c"]))
    >>> pages_of_routes(routes).rows()
    [('/a', 'x=1', True), ('/b/', '', True), ('/c', '', False)]
    """
    paths, queries = targets["path"], targets["query"]
    is_file = paths.str.contains("|".join(_ROUTE_PATHS))
    is_route = is_file | queries.str.contains(_ROUTE_PARAMETER)
    if is_route.any():
        for pattern, page in _ROUTE_PATHS.items():
            paths = paths.str.replace(pattern, page)
        # Next.js repeats a path's dynamic parts in the query, and Nuxt puts its build there.
        has_no_query = is_file & ~targets["path"].str.ends_with("__data.json")
        stripped = queries.str.replace_all(_ROUTE_PARAMETER, "").str.strip_prefix("&")
        paths, queries = paths.replace("", "/"), stripped.set(has_no_query, "")
    return pl.DataFrame({"path": paths, "query": queries, "route": is_route})


def split_referrers(referrers: pl.Series) -> pl.DataFrame:
    """Each referrer's `host` (empty for an address), `path` and `query`, and if it `is_url`."""
    parts = referrers.str.splitn("/", 4).struct.rename_fields(["scheme", "_", "host", "path"])
    host, path = parts.struct.field("host"), parts.struct.field("path")
    distinct = host.fill_null("").unique()
    names = distinct.str.replace(r"[:?#].*", "").str.replace(r"(?s).*[^a-zA-Z0-9_.-].*", "")
    names = plain_hosts(names).str.replace(_NATIONAL_SEARCH, "${1}.com")
    return split_targets("/" + path.fill_null("")).with_columns(
        host=host.fill_null("").replace_strict(distinct, names, return_dtype=pl.String),
        is_url=host.is_not_null(),
    )


def stems(paths: pl.Series) -> pl.Series:
    """What the spellings of one page share.

    >>> stems(pl.Series(["/x", "/x/", "/x/index.html", "/"])).to_list()
    ['/x', '/x', '/x', '']
    """
    return paths.str.replace(_INDEX, "")
