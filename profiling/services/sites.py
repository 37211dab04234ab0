"""Adding and deleting sites."""

from itertools import count

from django.contrib.auth.models import User
from django.db import IntegrityError, OperationalError, transaction
from django.utils.text import slugify

from profiling.core.errors import InputError
from profiling.models.sites import LONGEST_NAME, Site
from profiling.queries.sites import find_site
from profiling.services.accounts.members import make_owner
from profiling.services.database.erasing import erasing
from profiling.services.database.locks import alone

DELETE_TRIES = 5


@alone("new-site")
def site_named(name: str) -> Site:
    """The site of that name, whatever its capitals, made if it is new."""
    return find_site(name) or _create(name)


@alone("new-site")
@transaction.atomic
def add_site(name: str, time_zone: str, owner: User) -> Site:
    if taken := find_site(name):
        raise InputError(f"There is already a site named {taken}.")
    site = _create(name, time_zone)
    make_owner(site, owner)
    return site


def _create(name: str, time_zone: str = "UTC") -> Site:
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"A site's name needs 1 to {LONGEST_NAME} printable characters.")
    return Site.objects.create(name=name, slug=free_slug(name), time_zone=time_zone)


def free_slug(name: str) -> str:
    stem = slugify(name.replace(".", "-"))[:LONGEST_NAME] or "site"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if not Site.objects.filter(slug=slug).exists())


def delete_site(site: Site) -> None:
    """All at once. Its running jobs stop at their next step, as their rows are gone."""
    from profiling.queries.store import forget_site  # polars, which most commands can do without

    for tries_left in reversed(range(DELETE_TRIES)):
        try:
            with erasing():
                for locked in Site.objects.select_for_update().filter(pk=site.pk):
                    locked.delete()
            break
        except (IntegrityError, OperationalError):  # a row was added meanwhile, or a deadlock
            if not tries_left:
                raise
    forget_site(site.pk)
