"""Putting small logs through the stored path."""

from dataclasses import replace

from profiling.queries import robots, sessions, uploads
from profiling.services.intake import importing, rules
from profiling.services.intake.uploads import receive
from tests.support.intake import stream, visits

BUILDING = ("ingest", "rebuild", "delete_upload", "expire")


def ingest(site, lines, name="access.log"):
    return ingest_file(site, name, stream(lines))


def ingest_file(site, name, file):
    return importing.store_now(receive(site, name, file, wake_worker=False))


def set_rules(site, **changes):
    rules.change_rules(site, replace(uploads.site_rules(site), **changes))


def stored_visits(site):
    return visits(sessions.load_sessions(site))


def everything(site):
    """All that is derived from a site's lines."""
    rows = site.sessions.order_by("start", "visitor")
    return {
        "visits": stored_visits(site),
        "frame": sessions.session_frame(site).rows(),
        "digests": sessions.day_digests(site),
        "traffic": sessions.daily_traffic(site),
        "rows": list(rows.values_list("day", "visitor", "start", "end", "page_views", "entry")),
        "gone": sessions.gone_urls(site),
        "last": sessions.last_request_time(site),
        "verdicts": uploads.site_verdicts(site),
        "reasons": robots.reason_totals(site),
    }


def adds_up(upload):
    upload.refresh_from_db()
    return sum(count for _, count in upload.receipt.rows()) == upload.lines
