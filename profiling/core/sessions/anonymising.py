"""Taking addresses and secrets out of lines, and leaving all else for the rules to work on."""

from dataclasses import replace

import polars as pl

from profiling.core.pages.identity import OPAQUE_VALUE, SECRET_NAME
from profiling.core.pages.urls import SESSION_IN_PATH, plain_hosts
from profiling.core.patterns import matches
from profiling.core.rules import Rules
from profiling.core.visitors.lines import Lines
from profiling.core.visitors.masking import mask_agents, mask_urls

_PERSONAL_NAME = rf"{SECRET_NAME}|clid$|braid$|^(?:_ga|_gl|mc_eid|li_fat_id|mkt_tok|_hsenc)$"
_EMAIL = r"(?i)\w(?:@|%(?:25)*40)[\w-]+\.\w"
_NESTED_SECRET = (  # in a URL that a parameter holds, or after a semicolon
    r"(?:[?;]|%(?:25)*(?:3[bf]|26))\w*(?:token|secret|pass|pwd|sess|sid|auth|sig|key|code|mail)\w*"
    r"(?:=|%(?:25)*3d)"
)
_ORIGIN = r"^([^/]*//)(?:[^/?#]*@)?([^/?#:]*)(.*)"

c = pl.col


def anonymise(lines: Lines, rules: Rules) -> Lines:
    """Doing so again changes nothing. With retention on, every line is read through this, so
    that the figures are the same before and after a line expires.
    """
    return replace(
        lines,
        agent=lines.agent.renamed(mask_agents(lines.agent.values)),
        host=lines.host.renamed(plain_hosts(lines.host.values)),
        target=lines.target.renamed(_clean_urls(lines.target.values, rules)),
        referrer=lines.referrer.renamed(_clean_referrers(lines.referrer.values, rules)),
    )


def redact(urls: pl.Series) -> pl.Series:
    """Fit to be shown: with `…` for each value that is personal, looks it, or holds parameters.

    >>> redact(pl.Series(["/a?p=2&gclid=x&to=%2Fb%3Fkey%3D1#top", "//me:pw@b.org/"])).to_list()
    ['/a?p=2&gclid=…&to=…', '//b.org/']
    """
    urls = urls.str.replace(r"^([^/]*//)[^/?#]*@", "${1}").str.splitn("#", 2).struct[0]
    path, query = urls.str.splitn("?", 2).struct.unnest()
    parts = pl.element().str.splitn("=", 2).struct
    name, value = parts[0], parts[1]
    is_secret = name.str.to_lowercase().str.contains(_PERSONAL_NAME)
    is_secret |= value.str.contains(f"{OPAQUE_VALUE}|{_EMAIL}|=|%(?:25)*3[dD]")
    pair = (
        pl.when(name.str.contains(f"{OPAQUE_VALUE}|{_EMAIL}|%(?:25)*3[dD]"))
        .then(pl.lit("…"))
        .when(is_secret & (value != ""))
        .then(name + "=…")
        .otherwise(pl.element())
    )
    shown = "?" + query.str.split("&").list.eval(pair).list.join("&")
    return path.str.replace_all(SESSION_IN_PATH, "") + shown.fill_null("")


def _clean_referrers(referrers: pl.Series, rules: Rules) -> pl.Series:
    referrers = _clean_urls(referrers, rules)
    scheme, host, rest = referrers.str.extract_groups(_ORIGIN).struct.unnest()
    return (scheme + plain_hosts(host) + rest).fill_null(referrers)


def _clean_urls(urls: pl.Series, rules: Rules) -> pl.Series:
    """A personal parameter keeps its name, which shows an ad's click for one."""
    urls = mask_urls(urls).str.splitn("#", 2).struct[0].str.replace_all(SESSION_IN_PATH, "")
    path, query = (
        urls.str.replace_all("&amp;", "&", literal=True).str.splitn("?", 2).struct.unnest()
    )
    pairs = (
        pl.DataFrame({"pair": query.str.split("&")}).with_row_index().drop_nulls().explode("pair")
    )
    name = pairs["pair"].str.splitn("=", 2).struct[0]
    is_personal = name.str.to_lowercase().str.contains(_PERSONAL_NAME)
    is_personal |= pairs["pair"].str.contains(f"{_EMAIL}|{_NESTED_SECRET}")
    is_personal &= ~matches(name, rules.keep_parameters)
    blanked = name.set(name.str.contains(_EMAIL), "") + "="
    cleaned = pairs.with_columns(pair=blanked.zip_with(is_personal, pairs["pair"]))
    joined = cleaned.group_by("index").agg(c("pair").str.join("&"))
    return path + pl.repeat("", len(urls), eager=True).scatter(
        joined["index"], "?" + joined["pair"]
    )
