"""Adding and deleting sites."""

from itertools import count

from django.contrib.auth.models import User
from django.db import IntegrityError, OperationalError, transaction
from django.utils.text import slugify

from profiling.core.errors import InputError
from profiling.models.sites import LONGEST_NAME, Site
from profiling.services.accounts.members import make_owner
from profiling.services.database.erasing import empty_journal

DELETE_TRIES = 5


@transaction.atomic
def site_named(name: str) -> Site:
    """The site of that name, made if it is new."""
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"A site's name needs 1 to {LONGEST_NAME} printable characters.")
    if site := Site.objects.filter(name=name).first():
        return site
    return Site.objects.get_or_create(name=name, defaults={"slug": free_slug(name)})[0]


def free_slug(name: str) -> str:
    stem = slugify(name.replace(".", "-"))[:LONGEST_NAME] or "site"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if not Site.objects.filter(slug=slug).exists())


@transaction.atomic
def add_site(name: str, time_zone: str, owner: User) -> Site:
    site = site_named(name)
    site.time_zone = time_zone
    site.save(update_fields=["time_zone"])
    make_owner(site, owner)
    return site


def delete_site(site: Site) -> None:
    """All at once. Its running jobs stop at their next step, as their rows are gone."""
    for tries_left in reversed(range(DELETE_TRIES)):
        try:
            with transaction.atomic():
                for locked in Site.objects.select_for_update().filter(pk=site.pk):
                    locked.delete()
            break
        except (IntegrityError, OperationalError):  # a row was added meanwhile, or a deadlock
            if not tries_left:
                raise
    empty_journal()
