"""A page that waits for a job."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PATIENCE

POLL = "**/jobs/activity/*"
ADD_JOB = """
from profiling.models.jobs import Job
from profiling.services.jobs import enqueue
from profiling.services.sites import site_named
enqueue(Job.Kind.AUTO_RUN, site_named("waiting"), delay=3600)
"""


@pytest.fixture
def start_the_job(demo_server):
    demo_server.installation.python(ADD_JOB)

    def start():
        demo_server.installation.sql("UPDATE profiling_job SET due_at = created_at")

    yield start
    start()


def test_it_fills_in_though_the_server_restarted(page, errors, demo_server, start_the_job):
    page.goto("/sites/waiting/")
    expect(page.locator("#activity")).to_contain_text("the next update is at")
    with page.expect_event("requestfailed"):
        demo_server.kill()
    try:
        with page.expect_response(lambda response: response.status == 502):  # as a proxy answers
            page.route(POLL, lambda route: route.fulfill(status=502), times=1)
    finally:
        demo_server.start()
    start_the_job()
    expect(page.get_by_text("No sessions yet")).to_be_visible(timeout=PATIENCE)
    errors.clear()


def test_it_leads_to_the_sign_in_page_once_signed_out(page, start_the_job):
    page.goto("/sites/waiting/")
    page.context.clear_cookies()
    page.wait_for_url("**/login/?next=/sites/waiting/")
