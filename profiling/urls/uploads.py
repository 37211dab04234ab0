from django.urls import path

from profiling.views.uploads import proposals, robots, rules, uploads

site_patterns = [
    path("uploads/", uploads.upload_list, name="uploads"),
    path("uploads/add/", uploads.add, name="upload-add"),
    path("uploads/<int:upload_id>/", uploads.receipt, name="upload"),
    path("uploads/<int:upload_id>/delete/", uploads.delete, name="upload-delete"),
    path("rules/", rules.rules, name="rules"),
    path("rules/proposal/", proposals.proposal, name="rules-proposal"),
    path("rules/preview/", rules.format_preview, name="format-preview"),
    path("robots/", robots.robots, name="robots"),
    path("robots/agent/", robots.overrule, name="robot-overrule"),
    path("robots/reason/", robots.use_reason, name="robot-reason"),
]
