"""What the views of daily totals share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase

from profiling.models.runs import Run
from profiling.models.sites import Site
from profiling.queries.jobs import open_failures, unfinished_jobs
from profiling.queries.shares import Share, Shares
from profiling.queries.totals import Totals, shown_run
from profiling.views.common.access import View, site_view
from profiling.views.common.rendering import link, period_of, show
from profiling.views.common.tables import Column, Table


@dataclass
class Dashboard:
    """One request's site, period and run."""

    request: HttpRequest
    site: Site
    run: Run | None
    totals: Totals

    @cached_property
    def shares(self) -> Shares | None:
        """None until a run is mined and counted."""
        is_counted = self.run is not None and self.totals.under(self.run).are_counted()
        return Shares(self.totals, self.run) if self.run and is_counted else None

    def share(self, number: int) -> Share:
        if self.shares is None or number not in self.shares.by_number:
            raise Http404("This run has no such profile.")
        return self.shares.by_number[number]

    def link(self, view: str, *args: object, **query: object) -> str:
        return link(self.request, view, self.site.slug, *args, **query)

    def profile_link(self, share: Share, view: str = "profile") -> str:
        return self.link(view, share.shares.run.pk, share.number)

    def url_column(self, title: str = "Page", key: str = "url") -> Column:
        return Column(key, title, "url", href=lambda row: self.link("page", url=row[key]))

    def table(self, name: str, rows: Any, columns: list[Column], **options: Any) -> Table:
        return Table(self.request, name, rows, columns, **options)

    def show(self, template: str, **context: Any) -> HttpResponseBase:
        shared = {"board": self, "run": self.run, "period": self.totals.period}
        return show(self.request, self.site, f"dashboard/{template}.html", shared | context)

    @property
    def is_working(self) -> bool:
        return unfinished_jobs(self.site).exists()

    @property
    def has_failed(self) -> bool:
        return open_failures(self.site).exists()


def dashboard_view(title: str, needs_profiles: bool = False) -> Callable[[View], View]:
    """Gives a view its `Dashboard`, or says why there is nothing to show yet."""

    def decorate(view: View) -> View:
        @wraps(view)
        def with_board(
            request: HttpRequest, site: Site, run_id: int | None = None, **arguments: Any
        ) -> HttpResponseBase:
            totals = Totals(site, period_of(request, site))
            board = Dashboard(request, site, _run_of(request, site, run_id), totals)
            is_ready = totals.period.span and totals.are_counted()
            if not is_ready or (needs_profiles and board.shares is None):
                return board.show("not_ready", title=title)
            return view(board, **arguments)

        return site_view(with_board)

    return decorate


def _run_of(request: Any, site: Site, run_id: int | None) -> Run | None:
    """A run in the path wins. Unless it is the one shown anyway, the page's links keep it."""
    run = shown_run(site, request.GET.get("run"))
    if run_id is None or (run and run.pk == run_id):
        return run
    request.GET = request.GET.copy()
    request.GET["run"] = str(run_id)
    return shown_run(site, request.GET["run"])
