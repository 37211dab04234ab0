"""Putting small logs through the stored path."""

import re
from dataclasses import replace

from django.apps import apps

from profiling.core.frames import unpack
from profiling.core.zstd import zstd
from profiling.models.sites import Site
from profiling.queries import robots, sessions, uploads
from profiling.services.intake import importing, rules
from profiling.services.intake.uploads import receive
from profiling.services.sites import site_named
from tests.support.intake import stream, visits

ZSTANDARD_FRAME = b"\x28\xb5\x2f\xfd"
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
    days = site.days.order_by("day")
    return {
        "visits": stored_visits(site),
        "frame": list(rows.values_list("referrer", "device", "source", "campaign")),
        "digests": sessions.day_digests(site),
        "traffic": sessions.daily_traffic(site),
        "rows": list(rows.values_list("day", "visitor", "start", "end", "page_views", "entry")),
        "gone": sessions.gone_urls(site),
        "last": sessions.last_request_time(site),
        "inferred": uploads.inferred_rules(site),
        "days": list(days.values_list("confirmed", "untested", "is_proxied")),
        "agents": [robots.agent_rows(site, robots=each) for each in (True, False)],
        "errors": [sorted(each.rows()) for each in unpack(days.values_list("errors", flat=True))],
        "outages": [each.rows() for each in unpack(days.values_list("outages", flat=True))],
        "crawls": [each.rows() for each in unpack(days.values_list("crawls", flat=True))],
        "reasons": robots.reason_totals(site),
    }


def adds_up(upload):
    upload.refresh_from_db()
    return sum(count for _, count in upload.receipt.rows()) == upload.lines


def twin_sites():
    """With one key, so that their visitors have the same hashes."""
    Site.objects.all().delete()
    sites = site_named("one"), site_named("other")
    sites[1].visitor_key = sites[0].visitor_key
    sites[1].save()
    return sites


def all_text():
    """Everything in the database, with every compressed byte unpacked."""
    rows = [list(model.objects.values()) for model in apps.get_app_config("profiling").get_models()]
    cells = [cell for table in rows for row in table for cell in row.values()]
    blobs = [cell for cell in cells if isinstance(cell, bytes | memoryview)]
    # A digest or a key may hold any short text by chance.
    texts = [str(cell) for cell in cells if not isinstance(cell, bytes | memoryview)]
    return re.sub("[0-9a-f]{32,}", "", "\n".join(texts)) + unpacked(blobs)


def unpacked(blobs):
    """Byte for byte, as an Arrow buffer can hold text that no row refers to."""
    frames = (
        blob[found.start() :]
        for blob in map(bytes, blobs)
        for found in re.finditer(re.escape(ZSTANDARD_FRAME), blob)
    )
    return b"".join(zstd.ZstdDecompressor().decompress(each) for each in frames).decode(
        errors="replace"
    )
