import pytest
from django.urls import reverse


@pytest.fixture
def at(site, owner, client):
    client.force_login(owner)
    return lambda name, *args: reverse(name, args=[site.slug, *args])
