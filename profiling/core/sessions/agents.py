"""What a user agent says about its visitor."""

import json
import re
from enum import IntEnum
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import polars as pl

from profiling.core.patterns import marked_agents
from profiling.core.rules import NO_AGENT, Rules
from profiling.core.sessions.addresses import mask_agents
from profiling.core.sessions.stored import DEVICES

MAX_AGENT = 500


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
    r"Android(?:[^()+:]|\(\w+\))*(?:Build/|\))|(?i:cubot)"
    r"|\b(?:Sogou(?:M|Search)\w*|WhatsApp|Viber|Pinterest"
    r"|Tumblr|Notion|Code|Trae|Asana|Fluid|Hatena|Goodreads|Mastodon|Instagram|mail\.ru)\b"
)


def describe_agents(agents: pl.Series, rules: Rules) -> pl.DataFrame:
    """Each `agent` as it may be shown, its `claim` and its `device`."""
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
        claim=claim.cast(pl.Int8), device=_device(agent)
    )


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
