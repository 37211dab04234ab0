from django.http import HttpRequest, HttpResponseBase

from profiling.charts.runs import Href, share_changes
from profiling.models.runs import Profile, Run
from profiling.models.sites import Site
from profiling.queries.run_comparison import Single, compare_runs
from profiling.queries.runs import finished_runs, named_run
from profiling.views.common.access import site_view
from profiling.views.common.rendering import link, show
from profiling.views.common.tables import Column, Table


@site_view
def compare(request: HttpRequest, site: Site) -> HttpResponseBase:
    runs = list(finished_runs(site)[:200])
    if len(runs) < 2:
        return show(request, site, "runs/compare.html")
    # Of the newest two, the one that ends later comes after.
    earlier, later = sorted([runs[1], runs[0]], key=lambda run: run.last_day)
    new = _side(request, site, "new", later)
    old = _side(request, site, "old", later if new == earlier else earlier)

    def href(profile: Profile) -> str:
        run = profile.run
        days = {"from": run.first_day, "to": run.last_day, "period": None, "run": run.pk}
        return link(request, "profile", site.slug, run.pk, profile.number, **days)

    found = compare_runs(old, new)
    columns = [
        Column("new", "Profile", "profile", href=lambda pair: href(pair.new)),
        Column("old__share", "Before", "percent", href=lambda pair: href(pair.old)),
        Column("new__share", "After", "percent"),
        Column("change", "Change", "points", help="In its share of all sessions"),
        Column("similarity", "Likeness", "percent", help="The cosine of their page weights"),
        Column("pages", "Main pages gained and lost", "url"),
    ]
    nothing = "These runs have no profile in common."
    context = {
        "runs": list(dict.fromkeys([*runs, old, new])),
        "old": old,
        "new": new,
        "found": found,
        "chart": share_changes(found, href),
        "matched": Table(request, "matched", found.matched, columns, "-new__share", empty=nothing),
        "appeared": _singles(request, "new", found.new, "Split from", href),
        "vanished": _singles(request, "vanished", found.vanished, "Merged into", href),
    }
    return show(request, site, "runs/compare.html", context)


def _side(request: HttpRequest, site: Site, name: str, usual: Run) -> Run:
    return named_run(site, wanted) if (wanted := request.GET.get(name)) else usual


def _singles(
    request: HttpRequest, name: str, rows: list[Single], relation: str, href: Href
) -> Table:
    columns = [
        Column("profile", "Profile", "profile", href=lambda row: href(row.profile)),
        Column("profile__share", "Share", "percent"),
        Column("relative", relation, "profile", href=lambda row: href(row.relative)),
    ]
    return Table(request, name, rows, columns, sort="-profile__share", size=10, empty="None.")
