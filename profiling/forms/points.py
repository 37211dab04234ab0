from django import forms

from profiling.core.hunc.points.reading import MOST_BYTES
from profiling.core.hunc.points.settings import MOST_COLUMNS, MOST_POINTS, PointSettings
from profiling.forms.settings import SettingsForm


class PointsForm(SettingsForm):
    settings_class = PointSettings

    clusters = forms.IntegerField(min_value=0, max_value=10, initial=5)
    count = forms.IntegerField(label="Points", min_value=50, max_value=MOST_POINTS, initial=1500)
    noise = forms.IntegerField(label="Noise (%)", min_value=0, max_value=90, initial=25)
    file = forms.FileField(
        label="CSV file",
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}),
        help_text=f"A point on each row: 2 to {MOST_COLUMNS} columns of numbers, up to "
        f"{MOST_POINTS:,} rows and {MOST_BYTES // 1_000_000} MB. It is not stored.",
    )
    columns = forms.CharField(
        required=False,
        max_length=1000,
        help_text="Their names, with commas between. Empty takes all columns of measurements.",
    )

    def column_names(self) -> list[str]:
        return [name.strip() for name in self.cleaned_data["columns"].split(",") if name.strip()]
