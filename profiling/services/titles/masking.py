"""With retention on, no stored URL or title keeps an address."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet

from profiling.core.visitors.masking import mask
from profiling.models.sites import Site
from profiling.models.titles import TitleSource
from profiling.queries.uploads import site_rules
from profiling.services import follow_ups


def masker(site: Site) -> Callable[[Any], Any]:
    """For what is about to be stored. Call it with the site locked."""
    return _masked if site_rules(site).hides_addresses else lambda value: value


def mask_titles(site: Site) -> None:
    """What was stored before retention was turned on."""
    sources = TitleSource.objects.filter(site=site)
    _mask_rows(sources, "receipt", "names", "problem")
    _mask_rows(site.uploaded_titles.all(), "url", "title")
    _mask_rows(site.fetched_pages.all(), "url", "title", "links")
    if _mask_rows(site.page_titles.all(), "url", "title"):
        sources.update(digest="masked")  # or a web process would go on showing its copy
        follow_ups.title_sources_changed(site)


def _mask_rows(rows: QuerySet[Any], *fields: str) -> int:
    stored = rows.values_list("pk", *fields).iterator()
    changed = [(pk, masked) for pk, *values in stored if (masked := _masked(values)) != values]
    for pk, values in changed:
        rows.filter(pk=pk).update(**dict(zip(fields, values, strict=True)))
    return len(changed)


def _masked(value: Any) -> Any:
    if isinstance(value, list):
        return [_masked(each) for each in value]
    if isinstance(value, dict):
        return {key: _masked(each) for key, each in value.items()}
    return mask(value) if isinstance(value, str) else value
