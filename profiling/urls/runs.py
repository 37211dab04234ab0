from django.urls import path

from profiling.views.runs import comparison, evaluation, points, runs

urlpatterns = [path("points/", points.points, name="points")]
site_patterns = [
    path("runs/", runs.run_list, name="runs"),
    path("runs/new/", runs.new_run, name="run-new"),
    path("runs/compare/", comparison.compare, name="run-compare"),
    path("runs/<int:run_id>/", runs.run_page, name="run"),
    path("runs/<int:run_id>/delete/", runs.delete, name="run-delete"),
    path("runs/<int:run_id>/evaluation/", evaluation.evaluation, name="run-evaluation"),
    path("runs/<int:run_id>/evaluate/", evaluation.start, name="run-evaluate"),
    path("runs/<int:run_id>/profiles/<int:number>/edit/", runs.edit_profile, name="profile-edit"),
]
