"""A site's rules, a format to try out, and the overruling of a robot."""

from dataclasses import replace
from typing import Any
from zlib import crc32

from django import forms

from profiling.core.errors import InputError
from profiling.core.logs.limits import MAX_FORMAT_LENGTH
from profiling.core.outcomes import Reason
from profiling.core.rules import MAX_RETENTION_DAYS, MAX_TIMEOUT_MINUTES, Rules
from profiling.forms.fields import ARROW, LinesField, MergeField, code_box, time_zones

MAX_SAMPLE_LENGTH = 100_000


class FormatForm(forms.Form):
    time_zone = forms.ChoiceField(
        choices=time_zones,
        help_text="Days begin at midnight here. It is also the zone of times that name none.",
    )
    log_format = forms.CharField(
        label="Add a format",
        required=False,
        max_length=MAX_FORMAT_LENGTH,
        widget=code_box(3, 'LogFormat "%v %h %t \\"%r\\" %>s \\"%{User-Agent}i\\"" mine'),
        help_text="The LogFormat line from Apache's settings, or log_format from nginx's.",
    )
    sample = forms.CharField(
        label="A few lines of the log",
        required=False,
        max_length=MAX_SAMPLE_LENGTH,
        widget=code_box(4, "Paste them to see how they would be read. They are not stored."),
    )

    remove_formats = forms.MultipleChoiceField(required=False)

    def __init__(self, rules: Rules, data: Any = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial)
        self.rules = rules
        self.formats = {f"{crc32(text.encode()):x}": text for text in rules.log_formats}
        self.fields["remove_formats"].choices = self.formats.items()  # type: ignore[attr-defined]

    def with_formats(self) -> Rules:
        removed = self.cleaned_data["remove_formats"]
        kept = tuple(text for key, text in self.formats.items() if key not in removed)
        return replace(self.rules, log_formats=kept).with_log_format(
            self.cleaned_data["log_format"]
        )

    def clean_log_format(self) -> str:
        from profiling.core.logs.formats.pasted import compile_format  # slow to import

        pasted = self.cleaned_data["log_format"].replace("\r\n", "\n")
        try:
            if pasted:
                compile_format(pasted)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return pasted


class RulesForm(FormatForm):
    timeout_minutes = forms.IntegerField(
        label="Session timeout, in minutes",
        min_value=1,
        max_value=MAX_TIMEOUT_MINUTES,
        help_text="A session ends when its visitor has opened no page for this long.",
    )
    retention_days = forms.IntegerField(
        label="Keep addresses for, in days",
        required=False,
        min_value=1,
        max_value=MAX_RETENTION_DAYS,
        widget=forms.NumberInput({"placeholder": "For ever"}),
        help_text="Then the stored lines are removed for good. Their page views stay, but those "
        "days can no longer be rebuilt or deleted.",
    )
    exclude = LinesField("Leave out", "One URL on each line. * stands for anything.", "/admin/*")
    merge = MergeField(
        "Count as one page",
        "A pattern, an arrow as shown, and a URL.",
        f"/orders/* {ARROW} /orders/",
    )
    hosts = LinesField("Only these hosts", "Leave it empty to count all.", "shop.example.com")
    keep_parameters = LinesField(
        "Parameters that name a page", "Kept in URLs, besides those found in the logs.", "article"
    )
    drop_parameters = LinesField(
        "Parameters to drop", "Dropped even if they seem to name pages.", "sort"
    )
    people_agents = LinesField(
        "Always people", "One user agent on each line. * stands for anything.", "OurApp/*"
    )
    robot_agents = LinesField("Always robots", "The same, for robots.", "*OurMonitor*")

    def __init__(self, rules: Rules, data: Any = None, sample: str = "") -> None:
        initial = vars(rules) | {"retention_days": rules.retention_days or None, "sample": sample}
        super().__init__(rules, data, initial)

    def clean(self) -> None:
        """Leaves the changed rules in `rules`."""
        if self.errors:
            return
        given = {
            name: value for name, value in self.cleaned_data.items() if name in vars(self.rules)
        }
        given["retention_days"] = given["retention_days"] or 0
        try:
            self.rules = replace(self.with_formats(), **given)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class OverruleForm(forms.Form):
    agent = forms.CharField(required=False, strip=False)
    verdict = forms.ChoiceField(choices=[(each, each) for each in ("person", "robot", "judge")])

    @property
    def is_robot(self) -> bool | None:
        return {"person": False, "robot": True}.get(self.cleaned_data["verdict"])


class ReasonForm(forms.Form):
    reason = forms.ChoiceField(choices=[(reason.key, reason.label) for reason in Reason])
    used = forms.BooleanField(required=False)
