"""How a site's logs are read, and the preview of a pasted format."""

from django.http import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_POST

from profiling.core.errors import InputError
from profiling.forms.rules import FormatForm, ProposalForm, RulesForm
from profiling.models.sites import Site
from profiling.queries.rules import logged_hosts
from profiling.queries.uploads import inferred_rules, site_uploads
from profiling.views.common.access import owner_view
from profiling.views.common.rendering import show
from profiling.views.common.types import SiteRequest
from profiling.views.uploads.proposals import propose

SAMPLE_LINES = 3


@owner_view
def rules(request: SiteRequest, site: Site) -> HttpResponseBase:
    from profiling.core.entries import misspelt  # slow to import

    if "proposed" in request.POST and (kept := ProposalForm(request.POST)).is_valid():
        draft = kept.cleaned_data["base"], kept.cleaned_data["proposed"]  # "Keep editing"
        form = RulesForm(site, None, _unreadable(site), draft)
    else:
        form = RulesForm(site, request.POST or None, _unreadable(site))
    if form.is_valid():
        return propose(request, site, form.current, form.rules, "", request.path)
    inferred = inferred_rules(site)
    context = {
        "form": form,
        "misspelt": misspelt(form.current, logged_hosts(site)),
        "found": inferred.describe(),
        "hosts": inferred.busiest_hosts,
    }
    return show(request, "uploads/rules.html", context)


@owner_view
@require_POST
def format_preview(request: SiteRequest, site: Site) -> HttpResponseBase:
    from profiling.core.logs.preview import preview  # slow to import

    form, shown = FormatForm(site, request.POST), None
    if form.is_valid() and (given := form.cleaned_data)["sample"]:
        try:
            shown = preview(given["sample"], given["time_zone"], given["log_format"])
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
