"""An admin's own names and notes for profiles."""

from django.db import transaction

from profiling.core.errors import InputError
from profiling.models.runs import LONGEST_LABEL, LONGEST_NOTE, Profile, Recognised
from profiling.services.database.locks import lock_site


@transaction.atomic
def annotate(profile: Profile, label: str, note: str) -> None:
    """Name a profile and its matches in other runs. An empty label gives the mined name back."""
    label, note = " ".join(label.split()), note.strip()
    if len(label) > LONGEST_LABEL or len(note) > LONGEST_NOTE or "\0" in label + note:
        raise InputError(
            f"A name is text of up to {LONGEST_LABEL} characters, a note {LONGEST_NOTE}."
        )
    # Locked, or a run that is being stored could copy the old name.
    site = lock_site(profile.run.site_id)
    Profile.objects.filter(run__site=site, number=profile.number).update(label=label, note=note)
    profile.label, profile.note = label, note
    site.annotations.filter(number=profile.number).delete()
    if label or note:
        handed_on = (field.name for field in Recognised._meta.fields)
        site.annotations.create(**{name: getattr(profile, name) for name in handed_on})
