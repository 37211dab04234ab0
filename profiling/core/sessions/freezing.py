"""Making lines fit to keep for ever: each with its outcome fixed, and no text that names anyone."""

from dataclasses import replace
from urllib.parse import quote

import numpy as np
import polars as pl

from profiling.core.groups import group_by
from profiling.core.outcomes import Reason
from profiling.core.rules import Rules
from profiling.core.sessions.addresses import mask_agents, mask_urls
from profiling.core.sessions.days import Window
from profiling.core.sessions.gathering import Part, gather
from profiling.core.sessions.judging import judge
from profiling.core.sessions.lines import NOT_FROZEN, Lines
from profiling.core.sessions.pages import Pages
from profiling.core.sessions.referrers import split_referrers
from profiling.core.sessions.targets import split_targets
from profiling.core.sessions.texts import plain_hosts
from profiling.core.sessions.verdicts import Verdicts


def outcomes(
    parts: list[Part], window: Window, rules: Rules, verdicts: Verdicts
) -> list[np.ndarray]:
    """For each part, what became of each line or of its equal. `NOT_FROZEN` outside the window."""
    found = [np.full(len(part.lines), NOT_FROZEN, np.int8) for part in parts]
    lines = gather(parts, window).lines
    if not len(lines):
        return found
    judged = judge(lines, window, rules)
    judged.outcome[judged.doubtful & verdicts.people_load_assets] = Reason.NO_ASSETS
    inside = [window.holds(part.lines.time) for part in parts]
    hashes = [lines.hash, *(p.lines.hash[rows] for p, rows in zip(parts, inside, strict=True))]
    # The judged lines come first, so every line's first equal is one of them.
    groups, firsts = group_by(np.concatenate(hashes))
    equals = np.split(firsts[groups], np.cumsum([len(each) for each in hashes[:-1]]))[1:]
    for own, rows, equal in zip(found, inside, equals, strict=True):
        own[rows] = judged.outcome[equal]
    return found


def freeze(lines: Lines, outcomes: np.ndarray, rules: Rules, verdicts: Verdicts) -> Lines:
    return replace(
        lines,
        frozen=outcomes,
        agent=lines.agent.renamed(mask_agents(lines.agent.values)),
        host=lines.host.renamed(plain_hosts(lines.host.values)),
        target=lines.target.renamed(_targets(lines.target.values, rules, verdicts)),
        referrer=lines.referrer.renamed(_referrers(lines.referrer.values)),
    )


def _targets(targets: pl.Series, rules: Rules, verdicts: Verdicts) -> pl.Series:
    """Without any parameter that is not part of a page's name."""
    pages = Pages.of(split_targets(targets), hide_addresses=True)
    naming = pages.naming(verdicts, rules)
    quoted = naming.with_columns(_quote(naming["name"], ""), _quote(naming["value"], ""))
    return _quote(pages.rows["path"], "/") + pages.queries(quoted)


def _referrers(referrers: pl.Series) -> pl.Series:
    host, path = split_referrers(referrers)
    return ("//" + host + _quote(mask_urls(path), "/")).set(referrers == "", "")


def _quote(texts: pl.Series, safe: str) -> pl.Series:
    return pl.Series(texts.name, [quote(text, safe) for text in texts.to_list()], pl.String)
