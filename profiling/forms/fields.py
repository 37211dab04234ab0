"""Fields, widgets and choices that Django does not have."""

from functools import cache
from itertools import chain
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.validators import ProhibitNullCharactersValidator

from profiling.core.rules import is_time_zone

ARROW = "->"


@cache
def time_zones() -> list[tuple[str, str]]:
    names = sorted(filter(is_time_zone, available_timezones()))
    return [(name, name.replace("_", " ")) for name in names]


def day_field(label: str) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


def code_box(rows: int, example: str) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "placeholder": example, "spellcheck": "false"})


class LinesField(forms.Field):
    """One entry on each line."""

    def __init__(self, label: str, help_text: str, example: str) -> None:
        super().__init__(
            label=label, help_text=help_text, required=False, widget=code_box(3, example)
        )

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, tuple) else value

    def to_python(self, value: Any) -> tuple[Any, ...]:
        lines = (line.strip() for line in (value or "").splitlines())
        return tuple(dict.fromkeys(line for line in lines if line))

    def validate(self, value: tuple[Any, ...]) -> None:
        ProhibitNullCharactersValidator()("".join(chain.from_iterable(value)))


class MergeField(LinesField):
    """A pair on each line, with an arrow between."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(f" {ARROW} ".join, value)) if isinstance(value, tuple) else value

    def to_python(self, value: Any) -> tuple[Any, ...]:
        pairs = {
            line: tuple(map(str.strip, line.split(ARROW))) for line in super().to_python(value)
        }
        for line, pair in pairs.items():
            if len(pair) != 2 or not all(pair):
                raise forms.ValidationError(f"Write “{line}” as a pattern, {ARROW} and one URL.")
        return tuple(pairs.values())
