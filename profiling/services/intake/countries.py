"""Keeping sites in step with the installation's file of countries."""

import logging

from django.conf import settings

from profiling.core.errors import InputError
from profiling.core.visitors.locating import CountryFile, open_country_file
from profiling.models.intake import Day, Intake
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.services import jobs

logger = logging.getLogger(__name__)


def country_file() -> CountryFile | None:
    """One that cannot be read is an `InputError`: to go on would take every country away."""
    name = settings.WEBMINE_COUNTRY_FILE
    return open_country_file(name) if name else None


def country_digest() -> str:
    file = country_file()
    return file.digest if file else ""


def has_old_countries(site: Site) -> bool:
    """Whether its days were built with another file."""
    return Intake.objects.filter(site=site).exclude(country_file=country_digest()).exists()


def queue_new_countries() -> None:
    """For a worker to call now and then."""
    try:
        behind = Intake.objects.exclude(country_file=country_digest())
    except InputError as error:
        logger.warning("%s", error)
        return
    for intake in behind.select_related("site"):
        if Day.objects.filter(site=intake.site).exists():
            jobs.enqueue(Job.Kind.REBUILD, intake.site)
