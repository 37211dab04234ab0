import pytest

from profiling.core.facts.filters import Filter
from profiling.queries.errors import Errors
from profiling.queries.period import site_period
from profiling.queries.selection import Selection
from tests.support.intake import DAY, SITE, crowd, line, visit
from tests.support.intake_sites import ingest


@pytest.mark.usefixtures("run_jobs")
def test_a_filter_keeps_the_errors_of_its_visitors_on_their_days(site):
    def meets(url, on, **fields):
        return [*visit(on, **fields), line(url, status=404, referrer=SITE + on, **fields)]

    lines = meets("/a", "/shop", who=1) + meets("/b", "/blog", who=2)
    ingest(site, crowd(5) + lines + meets("/c", "/blog", who=1, at=DAY))
    shoppers = Selection.of(site, site_period(site, {}), filters=(Filter("entry", "/shop"),))
    assert Errors(shoppers).pages()["url"].to_list() == ["/a"]
