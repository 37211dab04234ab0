"""What has been learned about the token's site."""

from ninja import Query, Router

from profiling.api import shapes
from profiling.api.auth import TokenRequest
from profiling.api.errors import refusals
from profiling.queries.advice import advise
from profiling.queries.changes import recent_changes
from profiling.queries.identities import identities
from profiling.queries.jobs import unfinished_jobs
from profiling.queries.period import read_period
from profiling.queries.runs import as_mined, chosen_run
from profiling.queries.sessions import data_span, data_warnings, site_totals
from profiling.queries.tracked_shares import daily_counts

router = Router(tags=["Results"])


@router.get("/site", response={200: shapes.SiteOut, **refusals()}, summary="Read the site's state")
def get_site(request: TokenRequest) -> shapes.SiteOut:
    site = request.auth.site
    first, last = data_span(site) or (None, None)
    return shapes.SiteOut(
        name=site.name,
        time_zone=site.time_zone,
        **site_totals(site),
        first_day=first,
        last_day=last,
        warnings=data_warnings(site),
        jobs=list(map(shapes.JobOut.model_validate, unfinished_jobs(site))),
    )


@router.get(
    "/profiles", response={200: shapes.ProfilesOut, **refusals(404)}, summary="List profiles"
)
def get_profiles(request: TokenRequest, run: int | None = None) -> shapes.ProfilesOut:
    """Those of the newest finished run, or of the one named."""
    found = chosen_run(request.auth.site, None if run is None else str(run))
    profiles = list(map(as_mined, found.profiles.all())) if found else ()
    return shapes.ProfilesOut.model_validate({"run": found, "profiles": profiles})


@router.get("/trends", response={200: shapes.TrendsOut, **refusals()}, summary="Read trends")
def get_trends(request: TokenRequest, asked: Query[shapes.PeriodIn]) -> shapes.TrendsOut:
    """The tracked profiles' sessions on each day, and the changes among them."""
    site = request.auth.site
    period = read_period(asked.model_dump(mode="json", by_alias=True), data_span(site), site.zone)
    days, counts = daily_counts(site, period.first, period.last)
    profiles = [
        shapes.TrackedOut(
            id=number,
            name=known.title,
            pages=known.pages,
            is_current=known.is_current,
            sessions=counts[number],
        )
        for number, known in sorted(identities(site, period.first, period.last).items())
        if number in counts
    ]
    changes = recent_changes(site, period.first, period.last)
    return shapes.TrendsOut(
        days=[day.day for day in days],
        sessions=[day.sessions for day in days],
        profiles=profiles,
        changes=list(map(shapes.ChangeOut.model_validate, changes)),
    )


@router.post(
    "/recommendations",
    response={200: shapes.AdviceOut, **refusals(400, 411, 413)},
    summary="Recommend pages for a session so far",
)
def recommend(request: TokenRequest, session: shapes.SessionIn) -> shapes.AdviceOut:
    """Unknown URLs are ignored, and an empty session gets popular pages. Nothing is stored."""
    advice = advise(request.auth.site, session.urls, session.top, session.method)
    return shapes.AdviceOut.model_validate(advice or {})
