"""The pages that go together within each profile."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase

from profiling.charts.associations import here_and_site_wide, matrix
from profiling.models.recommendations import Association, Itemset
from profiling.models.sites import Site
from profiling.queries.recommendations import study_associations, study_itemsets
from profiling.views.common.access import site_view
from profiling.views.common.rendering import link, show
from profiling.views.common.tables import Column, Table
from profiling.views.recommendations.studies import shown_study

_CHARTED = 400


@site_view
def associations(request: HttpRequest, site: Site) -> HttpResponseBase:
    shown = shown_study(request, site)
    itemsets = list(study_itemsets(shown.study))
    profiles = [each.profile for each in itemsets]
    chosen = next((p for p in profiles if str(p.number) == request.GET.get("profile")), None)
    # A parent's pairs mostly repeat its children's, so they show only when it is chosen.
    pairs = study_associations(shown.study).filter(
        Q(profile=chosen) if chosen else Q(profile__is_leaf=True)
    )
    itemsets = [
        each
        for each in itemsets
        if (each.profile == chosen if chosen else each.profile.is_leaf and len(each.pages) > 1)
    ]
    if url := request.GET.get("url", "").replace("\0", "").strip():
        pairs = pairs.filter(Q(source=url) | Q(target=url))
        itemsets = [each for each in itemsets if url in each.pages]
    if request.GET.get("only"):
        pairs = pairs.filter(only_here=True)
    charted = list(pairs[:_CHARTED])
    context = {
        "shown": shown,
        "profiles": profiles,
        "chosen": chosen,
        "url": url,
        "pairs": _pair_table(request, site, pairs),
        "itemsets": _itemset_table(request, site, itemsets),
        "chart": charted and here_and_site_wide(charted),
        "matrix": chosen and charted and matrix(charted),
    }
    return show(request, site, "recommendations/associations.html", context)


def _profile_column(request: HttpRequest, site: Site) -> Column:
    def href(row: Any) -> str:
        return link(request, "associations", site.slug, profile=row.profile.number)

    return Column("profile", "Profile", "profile", href, order="profile__name")


def _pair_table(request: HttpRequest, site: Site, pairs: QuerySet[Association]) -> Table:
    def page(key: str, title: str) -> Column:
        return Column(
            key,
            title,
            "url",
            lambda row: link(request, "associations", site.slug, url=getattr(row, key)),
        )

    columns = [
        page("source", "Who opens"),
        page("target", "Also opens"),
        _profile_column(request, site),
        Column("only_here", "Only here", template="recommendations/only_here_cell.html"),
        Column("sessions", "Sessions", "number", help="Of the profile, with both pages"),
        *_beside_site("support", "percent", "The share of its sessions with both pages"),
        *_beside_site("confidence", "percent", "With the second, of those with the first"),
        *_beside_site("lift", "times", "Times as often as if the two were unrelated"),
    ]
    empty = "No pair goes together here more often than chance explains. More logs may show some."
    return Table(request, "pairs", pairs, columns, search=["source", "target"], empty=empty)


def _beside_site(key: str, kind: str, explanation: str) -> tuple[Column, Column]:
    """On the page, the site-wide figure stands under the profile's."""
    site_wide = Column(f"site_{key}", f"Site {key}", kind, visible=False)
    return Column(key, key.capitalize(), kind, help=explanation, under=site_wide), site_wide


def _itemset_table(request: HttpRequest, site: Site, itemsets: list[Itemset]) -> Table:
    columns = [
        _profile_column(request, site),
        Column("text", "Pages", template="recommendations/pages_cell.html"),
        Column("sessions", "Sessions", "number"),
        Column("soft_support", "Soft support", "percent", help="Typical sessions, of all sessions"),
        Column("lift", "Strength", "decimal", help="The paper's lift measure, from 0 to 1"),
    ]
    empty = "No profile here has more than one main page."
    return Table(request, "itemsets", itemsets, columns, "-soft_support", size=10, empty=empty)
