from django import forms

from profiling.core.hunc.settings import HuncSettings
from profiling.forms.fields import day_field
from profiling.forms.settings import SettingsForm
from profiling.models.runs import LONGEST_LABEL, LONGEST_NOTE


class RunForm(SettingsForm):
    settings_class = HuncSettings

    first_day = day_field("First day")
    last_day = day_field("Last day")


class ProfileForm(forms.Form):
    label = forms.CharField(
        label="Name",
        max_length=LONGEST_LABEL,
        required=False,
        help_text="Leave it empty to use the name that was made from its pages.",
    )
    note = forms.CharField(
        max_length=LONGEST_NOTE,
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="Who these visitors are, or what you mean to do for them. Every member sees it.",
    )
