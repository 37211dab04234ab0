"""What a site wants its visitors to do."""

from django.db import models

from profiling.models.sites import LONGEST_NAME, Site


class Goal(models.Model):
    """Only its definition. Conversions are counted from the stored days when they are asked for."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="goals")
    name = models.CharField(max_length=LONGEST_NAME)
    kind = models.CharField(max_length=10, help_text="page, download or post.")
    pattern = models.TextField()
    steps = models.JSONField(default=list, help_text="Its funnel: a kind and a pattern for each.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["site", "name"], name="one_goal_a_name")]

    def __str__(self) -> str:
        return self.name
