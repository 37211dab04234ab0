"""What a user agent says about its visitor."""

import json
import re
from enum import IntEnum
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import polars as pl

from profiling.core.patterns import marked_agents
from profiling.core.rules import NO_AGENT, Rules
from profiling.core.visitors.masking import mask_agents

MAX_AGENT = 500
DEVICES = pl.Enum(["unknown", "desktop", "phone", "tablet"])


class Claim(IntEnum):
    BROWSER = 0
    TEXT_BROWSER = 1
    NOT_LOGGED = 2
    NOTHING = 3
    PROGRAM = 4
    NAMED_ROBOT = 5
    MARKED_ROBOT = 6
    MARKED_PERSON = 7


_SELF_DECLARED = (
    r"(?i)bots?(?:\b|[_\d])|crawl|spider|scrap(?:er|y)|slurp|headless|archiver|fetcher|link ?check"
    r"|\bmonitor|uptime|health ?check|kube-probe|lighthouse|dummy connection"
    r"|feed ?(?:reader|parser)|scanner|powershell|winhttp|jsdom|ms-office"
    r"|mshots|screenshot|page preview"
    r"|^(?:wordpress|java|python|ruby|perl|php|go-http|libwww|node|guzzle|postman)\b"
)
_BROWSER = (
    r"(?i)^['\"]?(?:mozilla|opera|chrome|firefox|safari|edge|msie|ucweb|mqqbrowser|nokia|blackberry"
    r"|samsung|sonyericsson|lg[-/]|docomo|ncsa|netsurf|dillo|netfront|midori)|midp|up\.browser"
)
_TEXT_BROWSER = r"(?i)^(?:lynx|e?links2?|w3m|(?:url/)?emacs|edbrowse|chawan)\b"
_CONTACT = r"https?://|\w@\w+\.|^Mozilla/\d\.\d \(compatible(?:;[^;]*)?\)$"
# Names of phones, and of apps that have both a built-in browser and a robot for link previews.
_HARMLESS = (
    r"Android(?:[^()+:/]|\(\w+\))*(?:Build/|\))|(?i:cubot)"
    r"|\b(?:Sogou(?:M|Search)\w*|WhatsApp|Viber|Pinterest"
    r"|Tumblr|Notion|Code|Trae|Asana|Fluid|Hatena|Goodreads|Mastodon|Instagram|mail\.ru)\b"
)
_SCANNER = r"(?i)scan|sitelock|securi|vulnerab|nmap|nikto|nessus|sqlmap|censys|zgrab|nuclei"
# When some versions of each browser gave way to the next. Those between are interpolated.
_SUPERSEDED = {
    r"Chrome/(\d+)": {
        1: "2009-05", 10: "2011-04", 30: "2013-11", 50: "2016-05", 70: "2018-12", 94: "2021-10",
        120: "2024-01", 140: "2025-09",
    },
    r"Firefox/(\d+)": {
        1: "2006-10", 4: "2011-06", 30: "2014-07", 52: "2017-04", 70: "2019-12", 100: "2022-05",
        140: "2025-07",
    },
    r"MSIE (\d+)": {5: "2001-08", 6: "2006-10", 7: "2009-03", 8: "2011-03", 10: "2013-10"},
    r"Presto/(\d)": {2: "2013-07"},
}  # fmt: skip


def describe_agents(agents: pl.Series, rules: Rules) -> pl.DataFrame:
    """Each `agent` as it may be shown, its `claim` and `device`, and what else it tells."""
    shown = mask_agents(
        agents.str.head(MAX_AGENT).str.replace_all(r"[\p{C}\s]+", " ").str.strip_chars()
    )
    agent, named = pl.col("agent"), shown.replace("", NO_AGENT)
    is_full_browser = agent.str.contains(r"^Mozilla/.*(?:Gecko|MSIE)")
    telling = pl.when(is_full_browser).then(agent.str.replace_all(_HARMLESS, "")).otherwise(agent)
    words, pattern = _listed()
    is_person, is_robot = marked_agents(named, rules)
    claim = (
        pl.when(is_person)
        .then(int(Claim.MARKED_PERSON))
        .when(is_robot)
        .then(int(Claim.MARKED_ROBOT))
        .when(agent == "")
        .then(int(Claim.NOT_LOGGED))
        .when(agent == NO_AGENT)
        .then(int(Claim.NOTHING))
        .when(telling.str.contains_any(words) | telling.str.contains(pattern))
        .then(int(Claim.NAMED_ROBOT))
        .when(agent.str.contains(_TEXT_BROWSER))
        .then(int(Claim.TEXT_BROWSER))
        .when(agent.str.contains(_BROWSER) & ~agent.str.contains(_CONTACT))
        .then(int(Claim.BROWSER))
        .otherwise(int(Claim.PROGRAM))
    )
    return pl.DataFrame({"agent": shown}).with_columns(
        claim=claim.cast(pl.Int8),
        device=_device(agent),
        scanner=agent.str.contains(_SCANNER),
        superseded=_superseded(shown),
    )


def _superseded(agents: pl.Series) -> np.ndarray:
    """The day, from 1970, on which a newer version of each browser came. Infinite if unknown."""
    days = np.full(len(agents), np.inf)
    for pattern, known in _SUPERSEDED.items():
        version = agents.str.extract(pattern).cast(pl.Float64).fill_null(np.inf)
        dates = np.array(list(known.values()), "datetime64[D]").astype(float)
        days = np.minimum(days, np.interp(version, list(known), dates, right=np.inf))
    return days


def _device(agent: pl.Expr) -> pl.Expr:
    return (
        pl.when(agent.str.contains(r"iPad|Kindle|Silk/|Tablet;"))
        .then(pl.lit("tablet"))
        .when(agent.str.contains(r"Mobi|iPhone|iPod|Opera Mini|BlackBerry|MIDP"))
        .then(pl.lit("phone"))
        .when(agent.str.contains("Android"))
        .then(pl.lit("tablet"))
        .when(agent.str.contains(r"Windows|Macintosh|X11|Linux|CrOS"))
        .then(pl.lit("desktop"))
        .otherwise(pl.lit("unknown"))
        .cast(DEVICES)
    )


@cache
def _listed() -> tuple[list[str], str]:
    """The kept list, as plain words and one pattern for the rest: far faster than one pattern."""
    # Not imported: the package would read its file in the locale's encoding.
    path = distribution("crawler-user-agents").locate_file(
        "crawleruseragents/crawler-user-agents.json"
    )
    words, patterns = [], [f"(?:{_SELF_DECLARED})"]
    for pattern in (robot["pattern"] for robot in json.loads(Path(str(path)).read_bytes())):
        if re.search(r"(?<!\\)[\[(^$|*+?]|\\\w", pattern):
            patterns.append(pattern)
        else:
            words.append(pattern.replace("\\", ""))
    return words, "|".join(patterns)
