"""Taking addresses out of what named pages before retention was turned on.

Most of it is worked out again when the sessions change, but runs and notices outlive them.
"""

from profiling.core.profiles import Weights, main_pages
from profiling.core.visitors.masking import mask
from profiling.models.runs import InterestRule, Profile, Run
from profiling.models.sites import Site


def mask_notices(site: Site) -> None:
    for notice in site.notices.all():
        if (text := mask(notice.text)) != notice.text:
            site.notices.filter(pk=notice.pk).update(text=text)


def mask_runs(site: Site) -> None:
    for annotation in site.annotations.all():
        if (urls := _masked(annotation.urls)) != annotation.urls:
            site.annotations.filter(pk=annotation.pk).update(urls=urls)
    for rows in (site.segments, site.runs):
        for pk, filters in rows.values_list("pk", "filters"):
            if mask(filters) != filters:
                rows.filter(pk=pk).update(filters=mask(filters))
    for run in site.runs.all():
        mask_run(run)


def mask_run(run: Run) -> None:
    for profile in run.profiles.all():
        _mask_profile(profile)
    for rule in InterestRule.objects.filter(run=run):
        masked = [
            each | {"pages": _masked(each["pages"]), "terms": _masked(each["terms"])}
            for each in rule.interests
        ]
        if masked != rule.interests:
            InterestRule.objects.filter(pk=rule.pk).update(interests=masked)


def _mask_profile(profile: Profile) -> None:
    urls = _masked(profile.urls)
    prototypes = [list(dict.fromkeys(map(mask, pages))) for pages in profile.prototypes]
    name = mask(profile.name)  # which a page's title may have given
    if (urls, prototypes, name) == (profile.urls, profile.prototypes, profile.name):
        return
    # A name may hold an address in pieces, which no mask would find.
    if urls != profile.urls and any(letter.isdigit() for letter in profile.name):
        name = main_pages(urls)[0]
    profile.urls, profile.prototypes, profile.name = urls, prototypes, name
    profile.save(update_fields=["name", "urls", "prototypes"])


def _masked(urls: Weights) -> Weights:
    """Of the pages that become one, the heaviest gives the weight."""
    return {mask(url): urls[url] for url in sorted(urls, key=urls.__getitem__)}
