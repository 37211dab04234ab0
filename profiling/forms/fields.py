"""Fields, widgets and choices that Django does not have."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core import signing

from profiling.core.errors import InputError
from profiling.core.rules import Rules, is_time_zone, written


@cache
def time_zones() -> list[tuple[str, str]]:
    names = sorted(filter(is_time_zone, available_timezones()))
    return [(name, name.replace("_", " ")) for name in names]


def day_field(label: str) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


def code_box(rows: int, example: str) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "placeholder": example, "spellcheck": "false"})


class LinesField(forms.Field):
    """A rule's entries, one on each line."""

    def __init__(self, help_text: str, example: str) -> None:
        super().__init__(help_text=help_text, required=False, widget=code_box(3, example))

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(written, value)) if isinstance(value, tuple) else value

    def to_python(self, value: Any) -> list[str]:
        return (value or "").splitlines()


class RulesField(forms.Field):
    """Rules that a page carries unseen. They are signed, so they need no checking again."""

    widget = forms.HiddenInput
    SALT = "rules"

    @classmethod
    def read(cls, value: str) -> Rules | None:
        try:
            return Rules.from_json(signing.loads(value, salt=cls.SALT))
        except (signing.BadSignature, TypeError, InputError):  # or written by another release
            return None

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, Rules):
            return signing.dumps(value.as_json(), salt=self.SALT, compress=True)
        return value

    def to_python(self, value: Any) -> Rules | None:
        rules = self.read(value or "")
        if value and rules is None:
            raise forms.ValidationError("This page is out of date. Open it again.")
        return rules
