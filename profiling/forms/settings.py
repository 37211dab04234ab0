"""A form for the settings of an algorithm."""

from typing import Any

from django import forms

from profiling.core.options import Option, Settings


class SettingsForm(forms.Form):
    """A form with a field for each setting of `settings_class`, after its own."""

    settings_class: type[Settings]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        options = self.settings_class.options()
        self.fields.update({name: _field(*described) for name, described in options.items()})
        self.advanced_names = [name for name, (option, _) in options.items() if option.advanced]

    def chosen(self) -> dict[str, Any]:
        values = {name: self.cleaned_data[name] for name in self.settings_class.options()}
        return {name: value for name, value in values.items() if value not in (None, "")}

    def basic(self) -> list[forms.BoundField]:
        names = self.settings_class.options()
        return [self[name] for name in names if name not in self.advanced_names]

    def advanced(self) -> list[forms.BoundField]:
        return [self[name] for name in self.advanced_names]

    def shows_advanced(self) -> bool:
        """Whether an advanced setting is wrong or unusual, so must not be folded away."""
        return any(
            field.errors or field.field.has_changed(field.field.initial, field.value())
            for field in self.advanced()
        )


def _field(option: Option, default: Any) -> forms.Field:
    shared: dict[str, Any] = {
        "label": option.label,
        "help_text": option.help,
        "initial": default,
        "required": False,  # left empty, a setting has its default
    }
    if option.choices is not None:
        return forms.ChoiceField(choices=list(option.choices.items()), **shared)
    number: Any = forms.IntegerField if isinstance(default, int) else forms.FloatField
    return number(min_value=option.low, max_value=option.high, **shared)
