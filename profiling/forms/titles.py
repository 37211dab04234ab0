from django import forms

from profiling.core.errors import InputError
from profiling.core.outbound import Origin
from profiling.models.titles import MOST_PAGES


class TitleFileForm(forms.Form):
    file = forms.FileField(
        label="CSV file",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}),
        help_text="A column of URLs and one of titles, or an export from a crawler or a CMS.",
    )


class FetchForm(forms.Form):
    address = forms.CharField(
        label="The site's address",
        max_length=260,
        widget=forms.TextInput({"placeholder": "https://www.example.com", "inputmode": "url"}),
    )
    most_pages = forms.IntegerField(
        label="At most this many pages", min_value=1, max_value=MOST_PAGES
    )

    def clean_address(self) -> str:
        """Any page of the site will do, as the logs have the whole paths."""
        typed = self.cleaned_data["address"]
        try:
            return str(Origin.of(typed if "://" in typed else f"https://{typed}"))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
