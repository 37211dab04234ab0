"""Taking turns on one site."""

from profiling.models.sites import Site


def lock_site(site_id: int) -> Site:
    """Until the transaction ends. Others may still add rows that point to the site."""
    return Site.objects.select_for_update(no_key=True).get(pk=site_id)
