"""How a site's logs are read, and the preview of a pasted format."""

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from profiling.core.errors import InputError
from profiling.forms.rules import FormatForm, RulesForm
from profiling.models.sites import Site
from profiling.queries.uploads import site_hosts, site_rules, site_uploads, site_verdicts
from profiling.services.intake.rules import change_rules
from profiling.views.common.access import owner_view
from profiling.views.common.rendering import show
from profiling.views.common.types import SiteRequest

HOSTS_SHOWN = 12
SAMPLE_LINES = 3


@owner_view
def rules(request: SiteRequest, site: Site) -> HttpResponseBase:
    old = site_rules(site)
    form = RulesForm(old, request.POST or None, _unreadable(site))
    if form.is_valid():
        change_rules(site, form.rules)
        rebuilds = site.uploads.exists() and not form.rules.builds_like(old)
        rebuilding = " The sessions are being rebuilt from the stored logs." if rebuilds else ""
        messages.success(request, f"The rules are saved.{rebuilding}")
        return redirect("rules", site.slug)
    context = {
        "form": form,
        "found": site_verdicts(site).describe(),
        "hosts": site_hosts(site)[:HOSTS_SHOWN],
    }
    return show(request, "uploads/rules.html", context)


@owner_view
@require_POST
def format_preview(request: SiteRequest, site: Site) -> HttpResponseBase:
    from profiling.core.logs.preview import preview  # slow to import

    form, shown = FormatForm(site_rules(site), request.POST), None
    if form.is_valid() and (given := form.cleaned_data)["sample"]:
        try:
            shown = preview(given["sample"], given["time_zone"], form.with_formats().log_formats)
        except InputError:
            form.add_error(None, "No line of the sample fits this format or a known one.")
    return render(request, "uploads/preview.html", {"form": form, "preview": shown})


def _unreadable(site: Site) -> str:
    """Lines of the newest upload that a pasted format might help with."""
    newest = site_uploads(site).first()
    return (
        "\n".join(example.text for example in newest.receipt.examples[:SAMPLE_LINES])
        if newest
        else ""
    )
