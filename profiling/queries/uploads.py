"""A site's uploads, and the rules and verdicts under which they are read."""

from collections import Counter

from django.db.models import QuerySet

from profiling.core.rules import Rules
from profiling.core.sessions.verdicts import Verdicts
from profiling.models.intake import Intake, Upload
from profiling.models.sites import Site


def site_uploads(site: Site) -> QuerySet[Upload]:
    """Newest first."""
    return site.uploads.exclude(state=Upload.State.RECEIVING).select_related("job").order_by("-pk")


def site_rules(site: Site) -> Rules:
    """As they are now, even if `site` was loaded before they changed."""
    zone, rules = Site.objects.values_list("time_zone", "intake__rules").get(pk=site.pk)
    return Rules.from_json((rules or {}) | {"time_zone": zone})


def built_rules(site: Site) -> Rules:
    """Those that the stored days were built with."""
    stored = Intake.objects.filter(site=site).values_list("built_rules", flat=True).first()
    return Rules.from_json(stored or {})


def site_verdicts(site: Site) -> Verdicts:
    stored = Intake.objects.filter(site=site).values_list("verdicts", flat=True).first()
    return Verdicts.from_json(stored or {})


def site_hosts(site: Site) -> list[tuple[str, int]]:
    """The hosts that people's page views name, busiest first."""
    views: Counter[str] = Counter()
    for evidence in site.days.values_list("evidence", flat=True):
        views.update(evidence["hosts"])
    return [(host, count) for host, count in views.most_common() if host]
