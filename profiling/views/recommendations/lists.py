"""What to recommend from each page, and to each profile."""

from collections.abc import Iterator, Sequence

from django.http import HttpRequest, HttpResponseBase

from profiling.core.recommendations.reasons import Recommendation
from profiling.exports.download import streamed_csv
from profiling.exports.recommendations import BY_PAGE, BY_PROFILE, ranked_csv
from profiling.models.recommendations import PageList, Study
from profiling.models.runs import Profile
from profiling.models.sites import Site
from profiling.queries.recommendations import (
    lists_by_profile,
    page_lists,
    page_recommendations,
)
from profiling.queries.studies import Shown
from profiling.queries.titles import shown_titles
from profiling.views.common.access import site_view
from profiling.views.common.addresses import asked_text, link, profile_link
from profiling.views.common.columns import SESSIONS, Column, page_column
from profiling.views.common.rendering import show
from profiling.views.common.tables import Table
from profiling.views.common.types import SiteRequest
from profiling.views.recommendations.studies import asked_study, finished_study

CHANCE = Column("score", "Chance", "bar", help="That this comes next, for a visitor who goes on")
BEST_CELL = "recommendations/best_cell.html"


@site_view
def by_page(request: SiteRequest, site: Site) -> HttpResponseBase:
    shown = asked_study(request, site)
    if url := asked_text(request, "url"):
        return _one_page(request, site, shown, url)

    def href(row: PageList) -> str:
        return link(request, "recommendations", url=row.url)

    best = Column("best", "Link first to", "offers", template=BEST_CELL, order="entries__0__0")
    columns = [Column("url", "Page", "url", href), SESSIONS, best]
    empty = "No page can be offered yet: too few people opened each. Upload more logs."
    rows = page_lists(site, shown.study)
    table = Table(request, "pages", rows, columns, sort="-sessions", search=["url"], empty=empty)
    context = {"shown": shown, "table": table, "withheld": _withheld(request, shown.study)}
    return show(request, "recommendations/by_page.html", context)


def _one_page(request: SiteRequest, site: Site, shown: Shown, url: str) -> HttpResponseBase:
    found = page_recommendations(site, url, shown.study)
    empty = "This page has no list: it is unknown, not public, or too few people opened it."
    table = offer_table(request, found, page_column(request, "url", "Link to"), CHANCE, empty)
    context = {"shown": shown, "url": url, "table": table}
    return show(request, "recommendations/page.html", context)


def _withheld(request: HttpRequest, study: Study | None) -> Table:
    columns = [Column("url", "Page", "url"), SESSIONS, Column("why", "Why")]
    return Table(request, "withheld", study.withheld if study else [], columns, size=5)


@site_view
def by_profile(request: SiteRequest, site: Site) -> HttpResponseBase:
    shown = asked_study(request, site)
    rows = [
        {"profile": profile, "recommendations": found, "best": " ".join(r.url for r in found[:3])}
        for profile, found in _profile_lists(shown.study)
        if profile.is_leaf
    ]
    columns = [
        Column("profile", "Profile", "profile", lambda row: profile_link(request, row["profile"])),
        Column("profile__sessions", "Sessions", "number"),
        Column("best", "Offer first", "offers", template=BEST_CELL),
    ]
    empty = "No profiles yet. They are mined shortly after an upload, given enough sessions."
    search = ["profile__title", "best"]
    table = Table(
        request, "profiles", rows, columns, sort="-profile__sessions", search=search, empty=empty
    )
    return show(request, "recommendations/by_profile.html", {"shown": shown, "table": table})


@site_view
def page_csv(request: SiteRequest, site: Site) -> HttpResponseBase:
    rows = page_lists(site, finished_study(request, site)).order_by("-sessions", "pk")
    lists = (([row.url], row.recommendations) for row in rows.iterator())
    return streamed_csv(
        f"{site.slug}-recommendations-by-page.csv", ranked_csv(BY_PAGE, lists, shown_titles())
    )


@site_view
def profile_csv(request: SiteRequest, site: Site) -> HttpResponseBase:
    found = _profile_lists(finished_study(request, site))
    lists = (([each.number, each.title], offers) for each, offers in found)
    chunks = ranked_csv(BY_PROFILE, lists, shown_titles())
    return streamed_csv(f"{site.slug}-recommendations-by-profile.csv", chunks)


def _profile_lists(study: Study | None) -> Iterator[tuple[Profile, list[Recommendation]]]:
    return lists_by_profile(study.run, study) if study and study.run else iter(())


def offer_table(
    request: HttpRequest, found: Sequence[Recommendation], page: Column, score: Column, empty: str
) -> Table:
    reason = Column("reason", "Why", template="recommendations/reason_cell.html")
    return Table(request, "recommendations", found, [page, score, reason], empty=empty)
