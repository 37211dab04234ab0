from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from profiling.core.streams.settings import MEMORY_DAYS
from profiling.models.runs import Run, WeightsField
from profiling.models.sites import Site


class Tracker(models.Model):
    """A site's settings for tracking. What was learned is in its tracked days."""

    site = models.OneToOneField(Site, models.CASCADE, related_name="tracker")
    memory_days = models.PositiveSmallIntegerField(
        default=MEMORY_DAYS, validators=[MinValueValidator(1), MaxValueValidator(365)]
    )

    def __str__(self) -> str:
        return f"A memory of {self.memory_days} days"


class TrackedDay(models.Model):
    """A day that the tracker has learned. Together they are its position."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="tracked_days")
    day = models.DateField()
    source = models.CharField(max_length=200, help_text="What it was learned from, and how.")
    sessions = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["site", "day"], name="one_tracked_day")]

    def __str__(self) -> str:
        return str(self.day)


class Checkpoint(models.Model):
    """The tracker as it was at the end of a day."""

    day = models.OneToOneField(TrackedDay, models.CASCADE, related_name="checkpoint")
    state = models.BinaryField()

    def __str__(self) -> str:
        return f"The tracker after {self.day}"


class Sighting(models.Model):
    """A tracked profile on one day. `number` is its lasting id."""

    day = models.ForeignKey(TrackedDay, models.CASCADE, related_name="sightings")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10)
    name = models.TextField()
    urls = WeightsField()
    remembered = models.PositiveIntegerField(help_text="Its sessions so far, decayed.")
    weight = models.FloatField()
    scale = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "number"], name="one_sighting_a_day")]

    def __str__(self) -> str:
        return self.name


class TrackingEvaluation(models.Model):
    """The paper's evaluation, with a run's profiles as the truth."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="tracking_evaluation")
    result = models.JSONField()

    def __str__(self) -> str:
        return f"The tracker against the {self.run}"
