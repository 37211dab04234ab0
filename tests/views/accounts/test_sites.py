import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from profiling.models.accounts import Submission
from profiling.models.jobs import Job, Worker
from profiling.models.sites import Milestone, Site
from profiling.services import jobs
from profiling.services.sites import delete_site, site_named
from tests.support.sample import OTHER_SITE

OF_NO_SITE = {Milestone, Submission, Worker}
SITE_MODELS = [m for m in apps.get_app_config("profiling").get_models() if m not in OF_NO_SITE]


def path_to_site(model, passed=()):
    """A lookup from the model to its site, along keys that always cascade."""
    if model is Site:
        return "pk"
    for field in model._meta.concrete_fields:
        cascades = field.is_relation and field.remote_field.on_delete is models.CASCADE
        if cascades and not field.null and field.related_model not in passed:
            rest = path_to_site(field.related_model, (*passed, model))
            if rest:
                return f"{field.name}__{rest}"
    return None


def test_an_administrator_adds_a_site_and_owns_it(admin_client):
    answer = admin_client.post(reverse("site-new"), {"name": "A shop", "time_zone": "Asia/Tokyo"})
    site = Site.objects.get()
    assert answer.url == reverse("uploads", args=["a-shop"])
    assert (site.time_zone, site.memberships.get().role) == ("Asia/Tokyo", "owner")


@pytest.mark.parametrize(
    "fault", [{"name": "Example.com"}, {"name": " "}, {"name": "a\x07b"}, {"time_zone": "Mars"}]
)
def test_a_bad_name_or_zone_is_refused(admin_client, site, fault):
    answer = admin_client.post(reverse("site-new"), {"name": "new", "time_zone": "UTC"} | fault)
    assert answer.context["form"].errors.keys() == fault.keys()
    assert Site.objects.count() == 1


@pytest.mark.parametrize("spelling", ["CAFÉ SHOP", " café  shop", "Cafe\u0301 Shop"])
def test_names_that_look_alike_are_one_site(admin_client, spelling):
    site = site_named("Café Shop")
    assert site_named(spelling) == site
    answer = admin_client.post(reverse("site-new"), {"name": spelling, "time_zone": "UTC"})
    assert answer.context["form"].errors == {"name": ["There is already a site named Café Shop."]}


def test_twins_from_an_earlier_release_are_each_found_by_their_own_spelling(site):
    twin = Site.objects.create(name="Example.com", slug="twin")
    found = [site_named(name) for name in ("example.com", "Example.com", "EXAMPLE.COM")]
    assert found == [site, twin, site]


def test_deleting_needs_the_sites_name(client, site, owner):
    client.force_login(owner)
    assert "Nothing was deleted" in client.post("/sites/example-com/delete/", {"name": "yes"}).text
    assert Site.objects.exists()


@pytest.mark.parametrize("model", SITE_MODELS, ids=lambda model: model.__name__)
def test_every_row_belongs_to_a_site(model):
    assert path_to_site(model)


def test_deleting_a_site_leaves_exactly_the_other_sites_rows(client, sample):
    other = Site.objects.get(name=OTHER_SITE)
    kept = {m: set(m.objects.filter(**{path_to_site(m): other.pk})) for m in SITE_MODELS}
    client.force_login(User.objects.get(username="owner"))
    client.post(reverse("site-delete", args=[sample.slug]), {"name": sample.name})
    assert {model: set(model.objects.all()) for model in SITE_MODELS} == kept


def test_deleting_a_site_reads_neither_its_sessions_nor_its_blobs(
    sample, django_assert_max_num_queries
):
    with django_assert_max_num_queries(100) as done:
        delete_site(sample)
    reads = " ".join(query["sql"] for query in done if query["sql"].startswith("SELECT"))
    assert "profiling_session" not in reads
    for model in SITE_MODELS:
        for field in model._meta.concrete_fields:
            if isinstance(field, models.BinaryField):
                assert f'"{model._meta.db_table}"."{field.column}"' not in reads


def test_a_job_whose_site_is_deleted_stores_nothing(site, run_jobs, monkeypatch, caplog):
    def handler(work):
        delete_site(site)
        with work.publishing():
            work.site.notices.create(text="Too late")

    monkeypatch.setattr("profiling.services.trends.tracking.track", handler)
    jobs.enqueue(Job.Kind.TRACK, site)
    run_jobs()
    assert not any(model.objects.exists() for model in SITE_MODELS)
    assert not caplog.records


def test_a_deleted_sites_text_is_gone_from_the_disk(transactional_db, site, settings):
    if settings.DATABASES["default"]["ENGINE"].endswith("postgresql"):
        pytest.skip("PostgreSQL overwrites deleted rows when it reuses their space")

    def is_on_disk():
        return any(b"tell-tale" in f.read_bytes() for f in settings.WEBMINE_HOME.glob("*.sqlite3*"))

    site.notices.create(text="tell-tale")
    assert is_on_disk()
    delete_site(site)
    assert not is_on_disk()
