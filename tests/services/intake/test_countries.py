import json
from datetime import timedelta

import pytest
from django.utils import timezone

from profiling.core.errors import InputError
from profiling.core.facts.filters import from_query
from profiling.core.visitors.locating import locate, open_country_file
from profiling.queries.stats import site_stats
from profiling.services.intake.countries import queue_new_countries
from tests.support.countries import write_mmdb
from tests.support.dashboard import column, exported
from tests.support.intake import DAY, START, visit
from tests.support.intake_sites import BUILDING, ingest, set_rules
from tests.support.logs import Log, line

COMBINED = line().decode().rstrip()
NGINX = '$remote_addr - - [$time_local] "$request" $status 512 "-" "$http_user_agent" '
APACHE = '%h %l %u %t "%r" %>s %b "%{Referer}i" "%{User-Agent}i" '
REQUEST = {"remote_addr": "192.0.2.1", "time": "2026-03-01T10:00:00Z", "uri": "/", "status": 200}
TWO = [*visit("/a", who=1), *visit("/b", who=2, at=20 * DAY)]


@pytest.fixture
def place(settings, tmp_path):
    """Puts the first 256 visitors in a country."""

    def place(code):
        records = {"198.18.0.0/24": {"country": {"iso_code": code}}}
        settings.WEBMINE_COUNTRY_FILE = write_mmdb(tmp_path / "countries.mmdb", records)

    return place


def countries(site, where=""):
    rows = site_stats(site, "country", from_query(where), None, {})
    return dict(rows.select("value", "sessions").rows())


@pytest.mark.parametrize(
    ("text", "log_format"),
    [
        (f"{COMBINED} DE", NGINX + "$http_cf_ipcountry"),
        (f"{COMBINED} DE", NGINX + "$geoip_country_code"),
        (f"{COMBINED} DE", NGINX + "$geoip2_data_country_code"),
        (f"{COMBINED} DE", APACHE + "%{CloudFront-Viewer-Country}i"),
        (f'{COMBINED} country="DE"', ""),
        (json.dumps(REQUEST | {"ClientCountry": "DE"}), ""),
        (json.dumps(REQUEST | {"headers": {"Cf-Ipcountry": ["DE"]}}), ""),
        ("#Fields: date time c-ip cs-uri-stem c-country\n2026-03-01 10:00:00 192.0.2.1 / DE", ""),
        ("Visitor,Time,URL,Country\n7,2026-03-01 10:00:00,/,DE", ""),
    ],
)
def test_a_country_is_read_from_the_field_that_names_it(text, log_format):
    assert Log(text + "\n", log_format=log_format)["country"] == ["DE"]


def test_the_log_counts_before_the_file(site, place):
    place("FR")
    told = {1: "de", 2: "XX", 3: "-", 300: "-"}
    lines = [
        f'{each.rstrip()} cf_ipcountry="{code}"\n'
        for who, code in told.items()
        for each in visit("/a", who=who)
    ]
    ingest(site, lines)
    assert countries(site) == {"DE": 1, "FR": 2, "": 1}
    assert countries(site, "country=germany&country=") == {"DE": 1, "": 1}
    with pytest.raises(InputError, match="code like DE"):
        countries(site, "country=Atlantis")


@pytest.mark.parametrize("record", [{"country_code": "AB"}, {"country": "AD"}, {"city": "x"}, "AD"])
def test_only_a_records_real_country_counts(tmp_path, record):
    file = open_country_file(write_mmdb(tmp_path / "a.mmdb", {"192.0.2.0/24": record}))
    (parsed,) = Log(line() + line(client="2001:db8::1") + line(client="host.example")).parsed
    assert locate(parsed.requests, file).tolist() == [4 * (record == {"country": "AD"}), 0, 0]


def test_a_new_file_reads_the_stored_text_again_once(site, place, run_jobs):
    ingest(site, TWO)
    assert countries(site) == {"": 2}
    for code in ("FR", "NZ"):
        place(code)
        queue_new_countries()
        run_jobs(*BUILDING)
        assert countries(site) == {code: 2}
    queue_new_countries()
    assert not site.jobs.filter(kind="rebuild", state="waiting").exists()


def test_an_upload_after_a_new_file_renews_the_earlier_days_too(site, place):
    ingest(site, TWO)
    place("FR")
    ingest(site, visit("/c", who=3, at=60 * DAY))
    assert countries(site) == {"FR": 3}


def test_expired_lines_keep_their_country(site, place, run_jobs):
    place("FR")
    ingest(site, TWO)
    set_rules(site, retention_days=(timezone.now() - START - timedelta(days=10)).days)
    run_jobs(*BUILDING)
    place("NZ")
    queue_new_countries()
    run_jobs(*BUILDING)
    assert countries(site) == {"FR": 1, "NZ": 1}


@pytest.mark.parametrize(("content", "cause"), [(None, "cannot be read"), (b"text", "is no .mmdb")])
def test_a_bad_file_is_named_and_changes_nothing(site, settings, tmp_path, caplog, content, cause):
    ingest(site, TWO)
    settings.WEBMINE_COUNTRY_FILE = str(path := tmp_path / "bad.mmdb")
    if content:
        path.write_bytes(content)
    queue_new_countries()
    assert cause in caplog.text
    assert not site.jobs.filter(kind="rebuild").exists()
    assert countries(site) == {"": 2}


def test_countries_have_a_tab_only_where_some_are_known(site, place, client, viewer):
    client.force_login(viewer)
    home = f"/sites/{site.slug}/"
    ingest(site, TWO)
    assert "Countries" not in client.get(home).text
    place("GB")
    ingest(site, visit("/c", who=300, at=20 * DAY))
    assert "Countries" in client.get(home).text
    rows = exported(client, home, "sources", period="all", **{"sources-by": "country"})
    assert column(rows, "Country", "Sessions") == [("United Kingdom", "2"), ("Unknown", "1")]
