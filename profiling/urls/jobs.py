from django.urls import path

from profiling.views.jobs import health, jobs

urlpatterns = [path("healthz", health.healthz, name="healthz")]
site_patterns = [
    path("jobs/", jobs.job_list, name="jobs"),
    path("jobs/activity/", jobs.activity, name="job-activity"),
    path("jobs/<int:job_id>/", jobs.progress, name="job-progress"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="job-cancel"),
    path("jobs/<int:job_id>/retry/", jobs.retry, name="job-retry"),
]
