from datetime import date, timedelta
from io import BytesIO

from django.utils import timezone

from profiling.core.synthetic import shop
from profiling.models.sites import Milestone, Site
from profiling.queries.uploads import site_uploads
from profiling.services.database.locks import alone
from profiling.services.intake.uploads import receive
from profiling.services.sites import free_slug

NAME = f"{shop.NAME} (demo)"


@alone("demo")
def add_demo_site(again: bool = False, last_day: date | None = None) -> Site | None:
    """The made-up shop, up to yesterday or `last_day`. None if it was added and deleted."""
    if not again and Milestone.objects.filter(name=Milestone.DEMO_ADDED).exists():
        return Site.objects.filter(name=NAME).first()
    site = Site.objects.get_or_create(name=NAME, defaults={"slug": free_slug("demo")})[0]
    if not site_uploads(site).exists():
        from profiling.core.synthetic.demo import make_demo  # polars, which a restart can skip

        log = make_demo(last_day or timezone.now().date() - timedelta(1)).log()
        receive(site, "access.log", BytesIO(log))
    Milestone.objects.get_or_create(name=Milestone.DEMO_ADDED)  # last, in case of a Ctrl-C
    return site
