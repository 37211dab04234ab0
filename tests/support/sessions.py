"""Finding a stored session, and sites whose sessions are out of the ordinary."""

import re
from itertools import cycle

from profiling.core.frames import pack, unpack
from profiling.models.intake import Intake
from tests.support.intake import FIREFOX, visit


def session_of(site, entry):
    """The visitor and the start of the first session that began on a page."""
    found = site.sessions.filter(entry=entry).earliest("start")
    return found.visitor, int(found.start.timestamp())


def behind_cdn():
    """Thirty people with six browsers, each from a page of their own, through fifty edges."""
    edges = cycle(f"203.0.113.{n}" for n in range(50))
    visits = (
        visit(f"/{n}", f"/{n}/more", at=20 * n, who=n, agent=f"{FIREFOX}{n % 6}") for n in range(30)
    )
    return [re.sub(r"^\S+", next(edges), each) for lines in visits for each in lines]


def outdate(site):
    """Make its days as 0.2.0 stored them."""
    for day in site.days.all():
        for views in unpack([day.views]):
            day.views = pack(views.drop("previous", "utm", "ad_click", "agent", "basis"))
        day.confirmed, day.untested, day.is_proxied, day.errors = 0, 0, False, b""
        day.save()
    Intake.objects.filter(site=site).update(is_outdated=True)
