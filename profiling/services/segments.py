"""Saving filters under a name."""

from profiling.core.errors import InputError
from profiling.core.facts.filters import Filters, to_query
from profiling.core.visitors.masking import mask
from profiling.models.sites import LONGEST_NAME, Site
from profiling.queries.uploads import site_rules

MOST_SEGMENTS = 50


def save_segment(site: Site, name: str, filters: Filters) -> None:
    """In place of any that has this name."""
    name, query = " ".join(name.split()), to_query(filters)
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"A name needs 1 to {LONGEST_NAME} printable characters.")
    if not filters:
        raise InputError("There are no filters to save.")
    if site.segments.exclude(name=name).count() >= MOST_SEGMENTS:
        raise InputError(f"A site keeps up to {MOST_SEGMENTS} saved filters. Delete one first.")
    query = mask(query) if site_rules(site).hides_addresses else query
    site.segments.update_or_create(name=name, defaults={"filters": query})


def delete_segment(site: Site, name: str) -> None:
    site.segments.filter(name=name.replace("\0", "")).delete()
