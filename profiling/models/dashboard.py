"""Daily totals. They are derived from sessions, and can be counted again at any time."""

from django.db import models

from profiling.models.runs import Run
from profiling.models.sites import Site


class TotalsBlock(models.Model):
    """The totals of some days: under a run's profiles or, without a run, of the whole site."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="totals")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="totals")
    first_day = models.DateField()
    last_day = models.DateField()
    version = models.PositiveSmallIntegerField(help_text="Of the format of its parts.")
    digest = models.CharField(max_length=64, help_text="Of all that it was counted from.")
    is_live = models.BooleanField(default=False, help_text="Set when its job has counted all.")

    def __str__(self) -> str:
        return f"Totals of {self.first_day} to {self.last_day}"


class TotalsPart(models.Model):
    """One shard of one shelf of a block: see core/totals/parts.py."""

    block = models.ForeignKey(TotalsBlock, models.CASCADE, related_name="parts", db_index=False)
    shelf = models.CharField(max_length=10)
    shard = models.PositiveIntegerField()
    whole = models.BinaryField()
    daily = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["block", "shelf", "shard"], name="one_totals_part")
        ]

    def __str__(self) -> str:
        return f"{self.shelf} {self.shard}"


class TotalsVocabulary(models.Model):
    """The URLs and referrers that a site's totals refer to by position."""

    site = models.OneToOneField(Site, models.CASCADE, related_name="+")
    words = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{len(self.words)} words"
