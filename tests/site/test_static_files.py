"""What a browser keeps for good must be the file that its address names."""

import pytest
from django.templatetags.static import static

from webmine_site.static_files import version

restart = version.cache_clear


@pytest.fixture
def script(settings, tmp_path):
    settings.STATICFILES_DIRS = [*settings.STATICFILES_DIRS, tmp_path]
    settings.WHITENOISE_AUTOREFRESH = False  # as on a server
    (tmp_path / "app.js").write_text("old()")
    yield tmp_path / "app.js"
    restart()


def is_kept(client, address):
    response = client.get(address)
    response.getvalue()
    return "immutable" in response["Cache-Control"]


@pytest.mark.django_db
def test_a_file_is_kept_only_under_its_own_version(client, script):
    assert is_kept(client, static("app.js"))
    assert not is_kept(client, "/static/app.js")
    assert not is_kept(client, "/static/app.js?v=of-a-newer-server")


@pytest.mark.django_db
def test_an_upgraded_file_gets_its_new_address_only_with_the_restart(client, script):
    """Until then it is sent cut to its old length."""
    client.get("/healthz")
    script.write_text("upgraded()")
    before_restart = static("app.js")
    restart()
    assert static("app.js") != before_restart
