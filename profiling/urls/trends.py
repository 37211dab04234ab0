from django.urls import path

from profiling.views.trends import evaluation, trends

site_patterns = [
    path("trends/", trends.trends, name="trends"),
    path("trends/memory/", trends.change_memory, name="trends-memory"),
    path("trends/evaluation/", evaluation.evaluation, name="tracking-evaluation"),
    path("trends/evaluation/start/", evaluation.start, name="tracking-evaluation-start"),
]
