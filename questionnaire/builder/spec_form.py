"""What the builder's and the planner's forms share: fields for settings, over a saved `Spec`."""

from typing import Any

from django import forms
from django.http import QueryDict

from humanlab_core.design.spec import SETTINGS, Spec
from humanlab_core.design.spec_parsing import SpecError
from humanlab_core.design.tasks import TASKS
from questionnaire.builder import defaults, inputs
from questionnaire.builder.fields import TASK_LISTS, study_field
from questionnaire.builder.rendering import RENDERER
from questionnaire.builder.rows import CheckForm, ConditionForm, QuestionForm, RowForm, Rows
from questionnaire.builder.rules import RuleForm

FOLLOWS_FROM = {"tasks": ["rules"], "conditions": ["conditions"], "checks": ["conditions"]}


class SpecForm(forms.Form):
    """Each field is named as its key. `shown` is what an unbound form holds, if not `saved`."""

    # The preset that the page was made with, to tell when another has been chosen.
    shown_preset = inputs.Hidden()

    default_renderer = RENDERER
    data: QueryDict
    frozen = False
    row_forms: tuple[type[RowForm], ...] = (RuleForm, ConditionForm, CheckForm, QuestionForm)

    def __init__(
        self,
        keys: list[str],
        saved: Spec,
        typed: QueryDict | None,
        files: Any = None,
        shown: Spec | None = None,
    ) -> None:
        self.saved, self.shown = saved, shown or saved
        if typed is not None:
            typed = typed.copy()
            self.follow(typed)
        initial = self.shown.as_dict() | {"shown_preset": self.shown.preset}
        super().__init__(typed, files, initial=initial)
        self.fields |= {key: study_field(key) for key in keys}
        self.sections = {key: SETTINGS[key].section for key in keys}
        self.rows = {
            row.key: Rows(row, None if self.frozen else typed, self.shown) for row in self.row_forms
        }
        self.offer_presets()
        self.offer_tasks()

    def follow(self, typed: QueryDict) -> None:
        """Fill in the fields that follow others, as a page without its script cannot."""
        defaults.follow_preset(typed, self.saved)

    def offer_presets(self) -> None:
        """Only a study file can choose the pilot design, which its own authors gave up."""
        if "pilot" not in (self.saved.preset, self["preset"].value()):
            menu = self.fields["preset"].widget
            menu.choices = [(name, text) for name, text in menu.choices if name != "pilot"]

    def offer_tasks(self) -> None:
        own = [(rule["name"].value() or "").strip().upper() for rule in self.rows["rules"]]
        for key, (kind, _places) in TASK_LISTS.items():
            self.fields[key].widget.choices = [
                (task.name, f"{task.title} ({task.name})")
                for task in TASKS.values()
                if task.kind == kind and task.name not in own
            ]
        self.fields["tasks"].widget.choices += [(n, f"Your rule {n}") for n in own if n]

    def section(self, name: str) -> list[forms.BoundField]:
        """The fields to show there, with the tick boxes last."""
        fields = [field for field in self if self.sections.get(field.name) == name]
        return sorted(fields, key=lambda field: isinstance(field.field, inputs.Flag))

    @property
    def faulty_rows(self) -> list[Rows]:
        return [rows for rows in self.rows.values() if rows.faulty]

    @property
    def faulty(self) -> bool:
        return bool(self.errors or self.faulty_rows)

    def clean(self) -> None:
        """An emptied box of numbers is a mistake, or a value that she never saw would be stored."""
        for key in self.data.keys() & SETTINGS.keys() - {"seed"}:
            if self.cleaned_data.get(key, "") is None:
                self.add_error(key, "Fill this in.")

    def sent_values(self) -> dict[str, Any]:
        """As a study file would hold them, but with None for an empty seed."""
        self.is_valid()
        values = {
            key: value
            for key, value in self.cleaned_data.items()
            if key in SETTINGS
            and not self.fields[key].disabled
            and (key in self.data or isinstance(value, bool))  # an unticked box is not sent
        }
        return values | {key: rows.tables() for key, rows in self.rows.items() if rows.was_sent}

    def show(self, error: SpecError) -> None:
        """Put each problem beside its field."""
        for key, problem in error.problems.items():
            name, problem = self.field_at_fault(key), problem.replace("`", "")
            # A row at fault is left out, and what follows from that is no news.
            if any(row.errors for cause in FOLLOWS_FROM.get(key, ()) for row in self.rows[cause]):
                continue
            if key in self.rows:
                self.rows[key].problem = problem
            else:
                self.add_error(name if name in self.fields else None, problem)

    def field_at_fault(self, key: str) -> str:
        return key
