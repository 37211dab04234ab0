"""A site's goals, as they are stored."""

from profiling.core.facts.goals import Goal, Step
from profiling.models import goals
from profiling.models.sites import Site


def site_goals(site: Site) -> list[Goal]:
    """The oldest first."""
    return [
        Goal(row.name, Step(row.kind, row.pattern), tuple(map(Step._make, row.steps)))
        for row in site.goals.all()
    ]


def stored_goal(site: Site, name: str) -> goals.Goal | None:
    return next((row for row in site.goals.all() if row.name == name), None)
