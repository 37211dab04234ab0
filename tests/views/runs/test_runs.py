import pytest

from profiling.core.hunc.settings import HuncSettings
from profiling.core.synthetic.planted import plant
from profiling.models.jobs import Job
from profiling.services.runs.annotating import annotate
from tests.support.jobs import do_jobs
from tests.support.runs import FIRST, LAST, flat_run, upload

PERIOD = {"first_day": FIRST, "last_day": LAST}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module", autouse=True)
def sessions(shared_site):
    upload(shared_site, plant(800, groups=4, pages=200).sessions)
    do_jobs(Job.Kind.INGEST)


def test_the_form_explains_every_setting(client, at):
    page = client.get(at("run-new")).text
    for name in HuncSettings.options():
        assert f'name="{name}"' in page
        assert f'id="id_{name}_helptext"' in page
    assert '<details class="advanced">' in page


def test_a_run_shows_its_progress_and_then_its_tree(client, at, site, run_jobs):
    waiting = client.post(at("run-new"), PERIOD | {"levels": 1, "generations": 3}, follow=True)
    assert "Cancel" in waiting.text
    run_jobs(Job.Kind.RUN)
    run = site.runs.get()
    assert client.get(at("run", run.pk)).url.startswith(f"{at('tree')}?run={run.pk}")
    assert {profile.level for profile in run.profiles.all()} == {1}
    assert "Depth 1, Generations 3" in client.get(at("runs")).text
    varied = client.get(at("run-new"), {"like": run.pk})
    assert varied.context["form"]["generations"].value() == 3
    assert '<details class="advanced" open>' in varied.text


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"levels": 0}, "greater than or equal to 1"),
        ({"scale": "nan"}, "Enter a number"),
        ({"similarity": "guess"}, "Select a valid choice"),
        ({"last_day": "0001-01-01"}, "must not be after"),
        ({"first_day": "9999-12-31", "last_day": "9999-12-31"}, "no sessions in this period"),
    ],
)
def test_a_wrong_value_is_named_and_starts_nothing(client, at, site, wrong, message):
    assert message in client.post(at("run-new"), PERIOD | wrong).text
    assert not site.runs.exists()


def test_a_run_can_be_cancelled_tried_again_and_deleted(client, at, site):
    client.post(at("run-new"), PERIOD)
    run = site.runs.get()
    assert at("job-cancel", run.job_id) in client.get(at("runs")).text
    client.post(at("job-cancel", run.job_id))
    assert at("job-retry", run.job_id) in client.get(at("runs")).text
    client.post(at("run-delete", run.pk))
    assert not site.runs.exists()


def test_runs_of_unlike_depth_are_compared_at_the_lesser(client, at, site, run_jobs):
    for levels in (1, 3):
        client.post(at("run-new"), PERIOD | {"levels": levels})
    run_jobs(Job.Kind.RUN)
    found = client.get(at("run-compare")).context["found"]
    assert found.matched
    assert found.new == found.vanished == []


def test_a_name_is_saved_and_stays_text(client, at, site):
    flat_run(site, "/a /b")
    run = flat_run(site, "/a /b")
    client.post(at("profile-edit", run.pk, 1), {"label": MARKUP, "note": "Mind the gap"})
    assert (run.profiles.get().title, run.profiles.get().note) == (MARKUP, "Mind the gap")
    for address in (at("profile-edit", run.pk, 1), at("run-compare")):
        page = client.get(address).text
        assert "&lt;img" in page
        assert MARKUP not in page


def test_a_viewer_looks_but_changes_nothing(client, at, site, viewer):
    run = flat_run(site, "/a /b")
    client.force_login(viewer)
    assert at("run-delete", run.pk) not in client.get(at("runs")).text
    changes = [at("run-new"), at("run-delete", run.pk), at("run-evaluate", run.pk)]
    for address in (*changes, at("profile-edit", run.pk, 1)):
        assert client.post(address).status_code == 403


def test_an_evaluation_is_a_job_whose_charts_appear(client, at, site, run_jobs):
    client.post(at("run-new"), PERIOD)
    run_jobs(Job.Kind.RUN)
    run = site.runs.get()
    annotate(run.profiles.filter(is_leaf=True).first(), "Regulars", "")
    assert "Not evaluated yet" in client.get(at("run-evaluation", run.pk)).text
    assert "<progress" in client.post(at("run-evaluate", run.pk), follow=True).text
    run_jobs(Job.Kind.EVALUATE_RUN)
    page = client.get(at("run-evaluation", run.pk))
    assert page.text.count('class="chart') == 6
    assert "Regulars" in page.text
    assert page.context["measured"]["later"]["fit"] > 0.5


def test_the_list_takes_no_more_queries_for_more_runs(
    client, at, site, django_assert_max_num_queries
):
    for _ in range(20):
        flat_run(site, "/a /b", "/c")
    for name in ("runs", "run-compare"):
        with django_assert_max_num_queries(15):
            client.get(at(name))
