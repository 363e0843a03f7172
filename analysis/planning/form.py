"""The planner's form: a study's design, and what to ask of it."""

from django import forms
from django.http import QueryDict

from humanlab_core.design.spec import Spec
from humanlab_core.learners.builtin import MACHINES
from humanlab_core.learners.forgetful import DEFAULT_LEARNER
from questionnaire.builder.design_form import DesignForm


class PlannerForm(DesignForm):
    width = forms.FloatField(
        label="Wanted interval width",
        help_text="Optional, for one task and size. 0.2 means ±0.1.",
        min_value=0.01,
        max_value=1,
        required=False,
    )
    learner = forms.ChoiceField(
        label="Simulated learner",
        choices=[
            (DEFAULT_LEARNER, f"{DEFAULT_LEARNER} (made up)"),
            *((name, name) for name in reversed(MACHINES)),
        ],
        required=False,
    )

    def __init__(self, saved: Spec, query: QueryDict) -> None:
        super().__init__(saved, query)
        self.fields["expected_students"].label = "Students who finish"
        self.fields["expected_students"].help_text = "Invite more, to allow for dropouts."
