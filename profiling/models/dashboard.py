"""What members keep on the dashboard."""

from django.db import models

from profiling.models.sites import LONGEST_NAME, Site


class Segment(models.Model):
    """Filters saved under a name."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="segments")
    name = models.CharField(max_length=LONGEST_NAME)
    filters = models.TextField(help_text="As in an address: channel=paid&device=phone.")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["site", "name"], name="one_segment_a_name")]

    def __str__(self) -> str:
        return self.name
