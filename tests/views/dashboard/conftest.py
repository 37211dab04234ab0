import pytest

from tests.support.dashboard import FIRST, SECOND, SHOP, log_of, publish, upload
from tests.support.jobs import do_jobs


@pytest.fixture
def home(site, client, viewer):
    client.force_login(viewer)
    return f"/sites/{site.slug}/"


@pytest.fixture(scope="module")
def run(shared_site):
    """With two counted days. A module uses it in all of its tests or in none."""
    published = publish(shared_site, SHOP)
    upload(shared_site, do_jobs, log_of([FIRST, SECOND]))
    return published
