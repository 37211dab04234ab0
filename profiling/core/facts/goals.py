"""A goal and its steps, and the sessions that reach one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from profiling.core.arrays import Flags, Longs
from profiling.core.errors import InputError
from profiling.core.facts.table import Codes, Facts, texts
from profiling.core.patterns import matches
from profiling.core.sessions.stored import SEPARATOR, Act

PAGE, DOWNLOAD, POST = "page", "download", "post"
KINDS = {PAGE: "Opens a page", DOWNLOAD: "Downloads a file", POST: "Sends a form (POST)"}
PREFIXES = {PAGE: "", DOWNLOAD: "download ", POST: "POST "}
_ACTS = {DOWNLOAD: [Act.DOWNLOAD.value], POST: [Act.POST.value, Act.AUTOMATIC.value]}


class Step(NamedTuple):
    """Something that a session may do."""

    kind: str
    pattern: str

    @classmethod
    def parse(cls, text: str) -> "Step":
        """
        >>> step = Step.parse("post /checkout")
        >>> step.kind, str(step)
        ('post', 'POST /checkout')
        """
        word, _, rest = text.strip().partition(" ")
        is_named = word.lower() in KINDS and rest
        return cls(word.lower(), rest.strip()) if is_named else cls(PAGE, text.strip())

    def __str__(self) -> str:
        return PREFIXES[self.kind] + self.pattern

    def views(self, facts: Facts) -> Longs:
        """The page views in which it is done, in order."""
        if self.kind == PAGE:
            codes = facts.pages
            used = used_codes(codes)
            fitting = used[self.fits(texts(used)).to_numpy()]
        else:
            codes = action_codes(facts)
            actions = split_actions(used_codes(codes))
            is_wanted = actions["act"].is_in(_ACTS[self.kind]) & self.fits(actions["url"])
            fitting = actions["code"].filter(is_wanted).to_numpy()
        is_fitting = np.zeros(int(codes.max(initial=0)) + 1, np.bool_)
        is_fitting[fitting] = True
        return np.flatnonzero(is_fitting.take(codes))

    def reached(self, facts: Facts) -> Flags:
        """Which sessions do it."""
        found = np.zeros(len(facts), np.bool_)
        found[facts.owners(self.views(facts))] = True
        return found

    def fits(self, urls: pl.Series) -> pl.Series:
        """With or without a last slash, as a page's most used spelling may change."""
        bare = self.pattern.removesuffix("/")
        return matches(urls, [self.pattern] if bare.endswith("*") else [bare, f"{bare}/"])


@dataclass(frozen=True)
class Goal:
    name: str
    target: Step
    steps: tuple[Step, ...] = ()  # of its funnel, before the target
    is_proposed: bool = False


def find_goal(goals: Iterable[Goal], text: str) -> Goal:
    """The one of this name, or else one that the text spells out as a step."""
    for goal in goals:
        if goal.name.casefold() == text.casefold():
            return goal
    step = Step.parse(text)
    if not re.match(r"\S*[/*]", step.pattern):
        raise InputError(f"This site has no goal {text!r}.")
    return Goal(str(step), step)


def used_codes(codes: Codes) -> Longs:
    is_used = np.zeros(int(codes.max(initial=0)) + 1, np.bool_)
    is_used[codes] = True
    return np.flatnonzero(is_used)


def action_codes(facts: Facts) -> Codes:
    """For each page view, the code of all that followed it."""
    return facts.views["actions"].to_physical().to_numpy()


def split_actions(codes: Longs) -> pl.DataFrame:
    """Code, act and url of each action that these codes stand for."""
    rows = pl.DataFrame({"code": codes, "text": texts(codes)}).filter(pl.col("text") != "")
    text = pl.col("text")
    each = rows.with_columns(text.str.split(SEPARATOR)).explode("text")
    return each.select("code", act=text.str.head(1), url=text.str.slice(1))
