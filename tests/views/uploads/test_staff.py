from django.urls import reverse

from tests.support import intake
from tests.support.intake_sites import ingest, stored_visits

ADMIN = ["/wp-admin/", "/wp-admin/edit.php"]


def test_staff_are_no_robots_and_can_be_counted_in(site, visit, client, run_jobs):
    ingest(site, intake.crowd(60) + intake.visit(*ADMIN))
    page = visit("robots")
    assert page.context["staff"] == {"requests": 3, "are_counted": False}
    assert page.context["reasons"].rows == page.context["agents"].rows == []

    proposal = visit("robot-reason", reason="staff")
    assert "Count staff as part of the audience." in proposal.text
    posted = {field.name: field.value() for field in proposal.context["form"]}
    client.post(reverse("rules-proposal", args=[site.slug]), posted | {"confirmed": "on"})
    run_jobs("rebuild")
    assert ADMIN in stored_visits(site)
    assert "Leave them out" in visit("robots").text
