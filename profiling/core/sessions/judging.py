"""The outcome of each line of some days, as far as it depends on those days alone."""

from dataclasses import dataclass
from http import HTTPStatus

import numpy as np
import polars as pl

from profiling.core.groups import group_by
from profiling.core.logs.coded import Coded
from profiling.core.outcomes import PERSON, Kind
from profiling.core.patterns import matches
from profiling.core.rules import Rules
from profiling.core.sessions.days import Window
from profiling.core.sessions.lines import NOT_FROZEN, Lines, Method
from profiling.core.sessions.referrers import outside_hosts, split_referrers
from profiling.core.sessions.robots import judge_visitors
from profiling.core.sessions.statuses import SERVED, is_among
from profiling.core.sessions.targets import NOT_A_PAGE, split_targets, traits_of
from profiling.core.sessions.texts import decode, plain_hosts
from profiling.core.sessions.visitors import habits_of, list_visitors


@dataclass(frozen=True)
class Judged:
    outcome: np.ndarray  # of each line
    doubtful: np.ndarray  # the line is a robot's, if people on this site load assets
    visitors: pl.DataFrame
    urls: pl.DataFrame  # host, path and query of each page that was asked for
    asks: pl.DataFrame  # the GETs of pages; their `visitor` and `page` are rows of the two above


def judge(lines: Lines, window: Window, rules: Rules, keep_robots: bool = False) -> Judged:
    """`lines` are in time order, and all that there are on the window's days."""
    host = lines.host.renamed(plain_hosts(lines.host.values))
    targets = split_targets(lines.target.values)
    targets = targets.with_columns(traits=traits_of(targets))
    referrers = split_referrers(lines.referrer.values)
    is_page = lines.target.fits(targets["traits"] & int(NOT_A_PAGE) == 0)
    outcome = _kinds(lines, is_page)

    visitor, visitors = list_visitors(lines, window, rules)
    habits = habits_of(lines, visitor, outcome == Kind.PAGE_VIEW, targets, referrers)
    visitors = judge_visitors(visitors.hstack(habits), rules, keep_robots)

    # Each of these overrules the ones before.
    reasons = visitors["reason"].to_numpy().take(visitor)
    np.copyto(outcome, reasons, where=reasons != PERSON)
    is_excluded = _excluded(lines, host, targets, rules)
    np.copyto(outcome, np.int8(Kind.EXCLUDED), where=is_excluded)
    is_frozen = lines.frozen != NOT_FROZEN
    np.copyto(outcome, lines.frozen, where=is_frozen)
    doubtful = visitors["doubtful"].to_numpy().take(visitor) & ~is_excluded & ~is_frozen

    asked = np.flatnonzero(is_page & (lines.method == Method.GET))
    asker, asked_host = visitor.take(asked), host.take(asked)
    page, urls = _distinct_urls(targets, lines.target.codes.take(asked), asked_host)
    came_from = Coded(lines.referrer.codes.take(asked), referrers["host"])
    own = {"time": lines.time, "status": lines.status, "outcome": outcome, "doubtful": doubtful}
    asks = pl.DataFrame({name: column.take(asked) for name, column in own.items()}).with_columns(
        visitor=asker, page=page, referrer=outside_hosts(came_from, asked_host, asker, visitors)
    )
    return Judged(outcome, doubtful, visitors, urls, asks)


def _kinds(lines: Lines, is_page: np.ndarray) -> np.ndarray:
    is_served = is_among(lines.status, SERVED)
    kinds = np.full(len(lines), Kind.ERROR, np.int8)
    kinds[is_served & is_page] = Kind.PAGE_VIEW
    kinds[is_served & ~is_page | (lines.status == HTTPStatus.PARTIAL_CONTENT.value)] = Kind.ASSET
    kinds[lines.method != Method.GET] = Kind.OTHER_METHOD
    return kinds


def _distinct_urls(
    targets: pl.DataFrame, codes: np.ndarray, host: Coded
) -> tuple[np.ndarray, pl.DataFrame]:
    """Which pair of target and host each row has, and the host, path and query of each pair."""
    pairs, firsts = group_by(codes, host.codes)
    urls = targets[codes[firsts]].select(
        host=host.take(firsts).decoded(), path="path", query="query"
    )
    return pairs.view(np.uint32), urls


def _excluded(lines: Lines, host: Coded, targets: pl.DataFrame, rules: Rules) -> np.ndarray:
    excluded = np.zeros(len(lines), bool)
    if rules.hosts:
        excluded |= ~host.fits(matches(host.values, ["", *plain_hosts(pl.Series(rules.hosts))]))
    if rules.exclude:
        pairs, (name, path, query) = _distinct_urls(targets, lines.target.codes, host)
        whole = path + "?" + decode(query)
        forms = (path, whole, name + path, name + whole)
        excluded |= np.any([matches(form, rules.exclude).to_numpy() for form in forms], 0)[pairs]
    return excluded
