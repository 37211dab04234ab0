from django import forms

from profiling.core.facts.goals import KINDS, Step
from profiling.models.sites import LONGEST_NAME


class GoalForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, help_text="Such as Order placed.")
    kind = forms.ChoiceField(label="A session reaches it when it", choices=list(KINDS.items()))
    pattern = forms.CharField(
        label="Address",
        help_text="Such as /thanks, /orders/*/done or *.zip. A * stands for anything.",
    )
    steps = forms.CharField(
        label="Steps before it",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line, in order: /shop/*, POST /cart/add or download *.pdf. "
        "If empty, the funnel shows the pages that most often come before the goal.",
    )

    def target(self) -> Step:
        return Step(self.cleaned_data["kind"], self.cleaned_data["pattern"])

    def typed_steps(self) -> list[Step]:
        return [Step.parse(line) for line in self.cleaned_data["steps"].split("\n") if line.strip()]
