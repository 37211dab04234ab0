from django.urls import path, re_path

from profiling.views.dashboard import (
    crawlers,
    errors,
    goal_forms,
    goals,
    overview,
    pages,
    profile,
    profile_pair,
    report,
    segments,
    sessions,
    tree,
)

site_patterns = [
    path("", overview.overview, name="overview"),
    path("report/", report.report, name="report"),
    path("filters/save/", segments.save, name="segment-save"),
    path("filters/delete/", segments.delete, name="segment-delete"),
    path("profiles/", tree.tree, name="tree"),
    path("profiles/compare/", profile_pair.compare, name="profile-pair"),
    path("profiles/<int:run_id>/<int:number>/", profile.profile, name="profile"),
    path("profiles/<int:run_id>/<int:number>/sessions/", sessions.members, name="profile-sessions"),
    re_path(
        r"^profiles/sessions/(?P<visitor>-?[0-9]{1,19})/(?P<start>-?[0-9]{1,10})/$",
        sessions.session,
        name="session",
    ),
    path("pages/goals/", goals.goals, name="goals"),
    path("pages/goals/edit/", goal_forms.edit, name="goal-edit"),
    path("pages/goals/delete/", goal_forms.delete, name="goal-delete"),
    path("pages/", pages.pages, name="pages"),
    path("pages/one/", pages.page, name="page"),
    path("pages/errors/", errors.errors, name="errors"),
    path("robots/crawlers/", crawlers.crawlers, name="crawlers"),
]
