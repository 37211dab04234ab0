"""The filters in a page's address: reading them, and the bar that changes them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.contrib import messages
from django.core.exceptions import BadRequest

from profiling.core.errors import InputError
from profiling.core.facts.dimensions import DIMENSIONS, Dimension
from profiling.core.facts.filters import (
    Filter,
    Filters,
    from_query,
    is_filter,
    narrowed,
    parse_filters,
    to_query,
)
from profiling.queries.selection import Lookups
from profiling.views.common.types import SiteRequest

FORM = ("filter-by", "filter-is", "filter-value")


def asked_filters(request: SiteRequest, lookups: Lookups) -> Filters:
    """One that cannot apply is named in a warning, and left out of the page and of its links."""
    pairs = [(key, text) for key, own in request.GET.lists() if is_filter(key) for text in own]
    by, how, value = (request.GET.get(key, "") for key in FORM)
    if by:
        pairs.append((by + "!" * (how == "not"), value.strip()))
    good: list[tuple[str, str]] = []
    for pair in pairs:
        try:
            lookups.describe(parse_filters([*good, pair]))
            good.append(pair)
        except InputError as error:
            if "export" in request.GET:  # a file has no place for a warning
                raise BadRequest(str(error)) from error
            messages.warning(request, f"{error} That filter is left out.")
    filters = parse_filters(good)
    query = request.GET.copy()
    for key in [key for key in query if is_filter(key) or key in FORM]:
        del query[key]
    for each in filters:
        query.appendlist(each.name, each.text)
    request.GET = query  # type: ignore[assignment]
    return filters


class Chip(NamedTuple):
    filter: Filter
    label: str
    negate: str
    remove: str


class Choice(NamedTuple):
    label: str
    href: str
    is_current: bool = False


@dataclass
class FilterBar:
    request: SiteRequest
    lookups: Lookups
    filters: Filters

    def address(self, filters: Filters) -> str:
        """This page under other filters. Its tables start again at their first rows."""
        query = self.request.GET.copy()
        for key in [key for key in query if is_filter(key) or key.endswith("-page")]:
            del query[key]
        parts = "&".join(filter(None, [query.urlencode(), to_query(filters)]))
        return f"{self.request.path}?{parts}" if parts else self.request.path

    def adding(self, name: str, value: object) -> str:
        return self.address(narrowed(self.filters, Filter(name, str(value))))

    @property
    def cleared(self) -> str:
        return self.address(())

    @property
    def query(self) -> str:
        return to_query(self.filters)

    def chips(self) -> list[Chip]:
        def chip(one: Filter) -> Chip:
            negated = tuple(each.opposite if each == one else each for each in self.filters)
            others = tuple(each for each in self.filters if each != one)
            label = one.dimension.label(one.value, self.lookups)
            return Chip(one, label, self.address(negated), self.address(others))

        return list(map(chip, self.filters))

    def menus(self) -> list[tuple[str, list[Choice]]]:
        """The dimensions with a few fixed values. A second value is added as an alternative."""

        def choice(one: Filter) -> Choice:
            others = tuple(each for each in self.filters if each not in (one, one.opposite))
            is_on = one in self.filters
            href = self.address(others if is_on else (*others, one))
            return Choice(one.dimension.labels[one.value], href, is_on)

        return [
            (each.title, [choice(Filter(each.name, value)) for value in each.labels])
            for each in DIMENSIONS.values()
            if each.labels
        ]

    def typed(self) -> list[Dimension]:
        return [each for each in DIMENSIONS.values() if not each.labels]

    @cached_property
    def segments(self) -> list[Choice]:
        found = []
        for segment in self.request.site.segments.all():
            own = from_query(segment.filters)
            found.append(Choice(segment.name, self.address(own), set(own) == set(self.filters)))
        return found
