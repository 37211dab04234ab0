"""What must be known of a site's logs before its rules are changed."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from profiling.core.durations import HOUR_SECONDS
from profiling.core.rules import Rules
from profiling.models.intake import Chunk
from profiling.models.sites import Site
from profiling.queries.sessions import site_totals
from profiling.queries.uploads import inferred_rules, site_rules


@dataclass(frozen=True)
class Erasure:
    """What a shorter retention erases at once. Lines are counted by the hour."""

    days: int
    cutoff: datetime
    lines: int
    lines_kept: int
    uploads: int
    oldest: datetime | None


def erasure_of(site: Site, rules: Rules) -> Erasure | None:
    """None unless the rules turn retention on or shorten it."""
    old, now = site_rules(site), timezone.now()
    if not rules.erases_more_than(old):
        return None
    cutoff = now - timedelta(days=rules.retention_days)
    gone_before = (
        (now - timedelta(days=old.retention_days)).timestamp() if old.retention_days else 0
    )
    due: Counter[int] = Counter()
    uploads, kept = set(), 0
    chunks = Chunk.objects.filter(upload__site=site, text__isnull=False)
    for upload, hours in chunks.values_list("upload", "summary__hours"):
        for hour, lines in hours or ():  # none until the chunk is parsed
            if hour * HOUR_SECONDS >= cutoff.timestamp():
                kept += lines
            elif (hour + 1) * HOUR_SECONDS > gone_before:
                due[hour] += lines
                uploads.add(upload)
    oldest = datetime.fromtimestamp(min(due) * HOUR_SECONDS, UTC) if due else None
    return Erasure(rules.retention_days, cutoff, due.total(), kept, len(uploads), oldest)


def logged_hosts(site: Site) -> list[str]:
    """The hosts that page views name, busiest first, after an empty one if most name none."""
    named = dict(inferred_rules(site).busiest_hosts)
    most_name_none = site_totals(site)["page_views"] > 2 * sum(named.values())
    return ["", *named] if most_name_none else list(named)
