from collections import Counter

import pytest
from django.db.models import Count

from profiling.core.synthetic.shop import GROUPS
from profiling.models.jobs import Job
from profiling.queries.runs import current_run
from profiling.services import jobs
from profiling.services.jobs.claims import claim
from tests.support.api import ask, caller, caller_of
from tests.support.sample import OTHER_TOKEN, PROFILE_LABEL, TOKENS

JOURNEY = list(GROUPS[0].urls)


@pytest.fixture
def api(sample):
    return caller(TOKENS["read"])


def test_profiles_are_the_newest_runs_under_the_owners_names(api, sample):
    found = api.get("/api/v1/profiles").json()
    run, top = found["run"], [each for each in found["profiles"] if each["parent"] is None]
    assert run["id"] == current_run(sample).pk
    assert top[0]["name"] == PROFILE_LABEL
    assert sum(each["sessions"] for each in top) + run["unassigned"] == run["sessions"]
    assert caller(OTHER_TOKEN).get(f"/api/v1/profiles?run={run['id']}").status_code == 404


def test_trends_give_each_days_sessions(api, sample):
    found = api.get("/api/v1/trends?from=2026-04-01&to=2026-04-07").json()
    stored = Counter(
        {str(d): n for d, n in sample.sessions.values_list("day").annotate(Count("pk"))}
    )
    assert found["days"] == [f"2026-04-0{day}" for day in range(1, 8)]
    assert found["sessions"] == [stored[day] for day in found["days"]]
    assert {len(each["sessions"]) for each in found["profiles"]} == {7}


def test_a_session_gets_its_profile_and_the_next_page_with_a_reason(api):
    advice = ask(api, {"urls": [*JOURNEY[:3], "/never-seen"], "top": 3}).json()
    offered = [each["url"] for each in advice["recommendations"]]
    assert JOURNEY[3] in offered
    assert len(offered) == 3
    assert not set(offered) & set(JOURNEY[:3])
    assert "sessions" in advice["recommendations"][0]["reason"]
    assert advice["unknown"] == ["/never-seen"]
    profiles = {each["id"]: each for each in api.get("/api/v1/profiles").json()["profiles"]}
    assert JOURNEY[1] in profiles[advice["profile"]["id"]]["urls"]


def test_an_answer_takes_two_queries(api, django_assert_num_queries):
    ask(api, {"urls": []})
    with django_assert_num_queries(2):
        assert ask(api, {"urls": JOURNEY[:3]}).json()["profile"]


def test_an_empty_session_gets_the_labelled_fall_back(api):
    advice = ask(api, {"urls": []}).json()
    assert {each["fallback"] for each in advice["recommendations"]} == {True}
    assert advice["profile"] is None


def test_answers_go_on_while_the_recommender_is_rebuilt(api, sample):
    before = ask(api, {"urls": JOURNEY[:1]}).json()
    claim(jobs.enqueue(Job.Kind.RECOMMEND, sample).pk)
    assert [job["state"] for job in api.get("/api/v1/site").json()["jobs"]] == ["running"]
    assert ask(api, {"urls": JOURNEY[:1]}).json() == before


def test_a_site_without_data_gives_empty_answers(site, owner):
    api = caller_of(site, owner)
    assert api.get("/api/v1/profiles").json() == {"run": None, "profiles": []}
    assert api.get("/api/v1/trends").json()["days"] == []
    advice = ask(api, {"urls": ["/"]}).json()
    assert (advice["recommendations"], advice["built"]) == ([], None)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "not valid JSON"),
        (b"\xff", 400, "not valid JSON"),
        ('{"urls": ["\\ud800"]}', 400, "not valid JSON"),
        pytest.param("[" * 100_000, 400, "recursion limit", id="nested"),
        ("", 422, "body: Field required"),
        ({"urls": "/"}, 422, "urls: Input should be a valid list"),
        ({"urls": [1]}, 422, "urls.0: Input should be a valid string"),
        ({"urls": [], "limit": 3}, 422, "limit: Extra inputs"),
        ({"urls": [], "top": 0}, 422, "top: Input should be greater"),
        ({"urls": [], "method": "best"}, 422, "'learned'"),
        ({"urls": ["/"] * 1001}, 422, "at most 1000"),
        ({"urls": ["/" * 2**20]}, 413, "1.0\xa0MB"),
    ],
)
def test_a_bad_session_is_refused_with_its_cause(site, owner, body, status, cause):
    answer = ask(caller_of(site, owner), body)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("trends?from=yesterday", 422, "from: Input should be a valid date"),
        ("trends?to=0001-01-01", 422, "must lie between"),
        (f"jobs/{10**30}", 404, "No Job"),
        ("profile", 404, "no such address"),
        ("", 404, "no such address"),
        ("recommendations", 405, "takes POST"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(site, owner, address, status, cause):
    answer = caller_of(site, owner).get(f"/api/v1/{address}")
    assert answer.status_code == status
    assert cause in answer.json()["detail"]
