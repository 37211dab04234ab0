from dataclasses import replace

from django.urls import reverse

from profiling.core.sessions.table import Sessions
from profiling.core.synthetic.planted import midnight
from tests.support.dashboard import column, exported
from tests.support.runs import FIRST, upload
from tests.support.traffic import articles


def test_the_overview_and_the_tree_lead_with_the_interests(client, site, home, run_jobs):
    sessions = Sessions.from_lists(articles())
    upload(site, replace(sessions, starts=midnight(FIRST) + 60 * sessions.starts))
    run_jobs()
    expected = [("Spark", "340"), ("Spring", "290"), ("Mongodb", "240"), ("Home page only", "100")]
    assert column(exported(client, home, "profiles"), "Profile", "Sessions") == expected
    outline = column(
        exported(client, f"{home}profiles/", "outline", levels=1), "Profile", "Sessions"
    )
    assert outline == expected

    rest = site.runs.get().profiles.get(name="Spark: other")
    page = client.get(reverse("profile", args=[site.slug, rest.run_id, rest.number]))
    assert "The sessions of Spark that fit none" in page.text
