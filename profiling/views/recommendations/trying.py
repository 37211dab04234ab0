"""What the API would answer for a session that somebody types."""

from collections.abc import Sequence

from django.http import HttpResponseBase

from profiling.core.recommendations.reasons import Recommendation
from profiling.core.recommendations.settings import LEARNED
from profiling.forms.recommendations import SessionForm
from profiling.models.sites import Site
from profiling.queries.advice import advise
from profiling.queries.recommendations import live_study
from profiling.queries.studies import shown_live
from profiling.views.common.access import site_view
from profiling.views.common.addresses import link
from profiling.views.common.columns import Column
from profiling.views.common.rendering import show
from profiling.views.common.tables import Table
from profiling.views.common.types import SiteRequest
from profiling.views.recommendations.lists import CHANCE, offer_table


@site_view
def try_session(request: SiteRequest, site: Site) -> HttpResponseBase:
    form = SessionForm(request.GET)
    context = {"shown": shown_live(site, live_study(site)), "form": form}
    if form.is_valid():
        urls, method = form.cleaned_data["pages"], form.cleaned_data["method"] or LEARNED
        if advice := advise(site, urls, method=method):
            table = _table(request, advice.recommendations, urls, method)
            context |= {"advice": advice, "table": table}
        else:  # an upgrade leaves a study without its recommender until a job has learned it again
            context["shown"] = shown_live(site, None)
    return show(request, "recommendations/try.html", context)


def _table(
    request: SiteRequest, found: Sequence[Recommendation], urls: list[str], method: str
) -> Table:
    def go_on(offer: Recommendation) -> str:
        return link(request, "try-session", pages="\n".join([*urls, offer.url]), method=method)

    page = Column("url", "Offer", "url", go_on)
    score = CHANCE if method == LEARNED else Column("score", "Score", "decimal")
    return offer_table(request, found, page, score, "There is no other public page to offer.")
