"""Storing the days that the tracker has learned."""

import json
from dataclasses import dataclass
from typing import Any

from profiling.core.streams import trends as core
from profiling.models.trends import Change, Checkpoint, Sighting, TrackedDay
from profiling.services.database.bulk import insert_rows

CHECKPOINTS_AT_ONCE = 10  # each takes a megabyte or two


@dataclass(frozen=True)
class Learned:
    day: TrackedDay
    sightings: list[core.Sighting]
    state: bytes | None  # if the day has a checkpoint


def store_days(results: list[Learned]) -> None:
    TrackedDay.objects.bulk_create(result.day for result in results)
    checkpoints = (Checkpoint(day=each.day, state=each.state) for each in results if each.state)
    Checkpoint.objects.bulk_create(checkpoints, CHECKPOINTS_AT_ONCE)
    seen = [(result.day, sighting) for result in results for sighting in result.sightings]
    insert_rows(Sighting, [_sighting(day, each) for day, each in seen])
    Change.objects.bulk_create(
        _change(day, each.profile.id, each.change) for day, each in seen if each.change
    )


def _sighting(day: TrackedDay, seen: core.Sighting) -> dict[str, Any]:
    profile = seen.profile
    return {
        "day": day.pk,
        "number": profile.id,
        "sessions": seen.sessions,
        "is_current": seen.is_current,
        "kind": profile.kind,
        "name": profile.name,
        "urls": json.dumps(profile.urls),
        "remembered": profile.sessions,
        "weight": profile.robust_sessions,
        "scale": profile.variance,
    }


def _change(day: TrackedDay, number: int, change: core.Change) -> Change:
    return Change(
        day=day,
        number=number,
        kind=change.kind,
        since=change.since,
        share_before=change.before.share,
        share_after=change.after.share,
        daily_before=change.before.daily,
        daily_after=change.after.daily,
    )
