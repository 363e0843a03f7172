"""Settings that are lists of tables, such as rules and conditions: a row of inputs for each."""

import re
from dataclasses import MISSING, fields
from itertools import groupby
from typing import Any

from django import forms
from django.http import QueryDict

from humanlab_core.design import value_checks as checks
from humanlab_core.design.setting import settings_of
from humanlab_core.design.spec import SETTINGS, Spec
from humanlab_core.design.spec_parsing import SpecError
from humanlab_core.errors import InputError
from questionnaire.builder import inputs
from questionnaire.builder.fields import field_for
from questionnaire.builder.rendering import RENDERER

AS_THE_STUDY = "As the study"


class RowForm(forms.Form):
    """A subclass names its setting, the fold that shows it, and what one row is called."""

    default_renderer = RENDERER
    key: str
    fold: str
    noun: str
    placeholders: dict[str, str] = {}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.table = self.listing().item
        assert isinstance(self.table, checks.TomlTable)
        self.settings = settings_of(self.table.shape)
        self.required = [
            field.name
            for field in fields(self.table.shape)
            if field.default is field.default_factory is MISSING
        ]
        self.fields = {key: self.input_for(key) for key in self.settings}
        # The stylesheet tells an empty row by its placeholders, and shows only the first.
        for key, field in self.fields.items():
            if not isinstance(field, inputs.Choice):
                field.widget.attrs["placeholder"] = self.placeholders.get(key, " ")

    @classmethod
    def listing(cls) -> checks.ListOf:
        listing = SETTINGS[cls.key].check
        assert isinstance(listing, checks.ListOf)
        return listing

    def input_for(self, key: str) -> forms.Field:
        return field_for(self.settings[key])

    @property
    def runs(self) -> list[tuple[bool, list[forms.BoundField]]]:
        """Runs of fields, and whether each run stands side by side."""
        return [(narrow, list(run)) for narrow, run in groupby(self, self.is_narrow)]

    def is_narrow(self, field: forms.BoundField) -> bool:
        check = self.settings[field.name].check
        return not isinstance(check, checks.Lines) and getattr(check, "longest", 0) <= 100

    def clean(self) -> dict[str, Any]:
        """The table, or nothing for an empty row. A menu that has no empty choice fills no row."""
        given = {key: of for key, of in self.cleaned_data.items() if of not in ("", None, [])}
        menus = {key for key in self.required if isinstance(self.fields[key], inputs.Choice)}
        if self.errors or given.keys() <= menus:
            return {}
        problems = dict.fromkeys(self.required - given.keys(), "Fill this in.")
        for key, value in given.items():
            if isinstance(self.fields[key], inputs.Number) and isinstance(value, str):
                problems[key] = "Use a number, such as 4 or −0.5."
        try:
            if not problems:
                return dict(self.table(given))
        except SpecError as error:
            problems = error.problems
        except InputError as error:
            raise forms.ValidationError(self.with_labels(str(error))) from None
        raise forms.ValidationError(dict(problems))

    def with_labels(self, problem: str) -> str:
        """A message names keys as a study file does, and the page knows them by their labels."""
        labels = {key: setting.label.partition(",")[0] for key, setting in self.settings.items()}
        return re.sub(r"`(\w+)`", lambda named: labels.get(named[1], named[1]), problem)


class Rows(list[RowForm]):
    """Every row that the setting allows: the saved ones, then empty ones."""

    problem = ""  # of the rows together

    def __init__(self, row: type[RowForm], typed: QueryDict | None, shown: Spec) -> None:
        most, self.row, self.label = row.listing().longest, row, SETTINGS[row.key].label
        saved: list[dict[str, Any]] = [*getattr(shown, row.key), *[{}] * most]
        super().__init__(row(typed, initial=saved[k], prefix=f"{row.noun}{k}") for k in range(most))
        self.key, self.noun = row.key, row.noun
        self.was_sent = any(re.match(rf"{row.noun}\d+-", name) for name in typed or ())

    @property
    def faulty(self) -> bool:
        return bool(self.problem) or any(row.errors for row in self)

    def tables(self) -> list[dict[str, Any]]:
        return [row.cleaned_data for row in self if row.is_valid() and row.cleaned_data]


class ConditionForm(RowForm):
    key, fold, noun = "conditions", "conditions", "condition"
    placeholders = dict.fromkeys(
        ("study_seconds", "filler_questions", "rounds", "instructions"), AS_THE_STUDY
    )

    def input_for(self, key: str) -> forms.Field:
        setting = self.settings[key]
        match setting.check:
            case checks.Flag():
                return inputs.YesOrNo(setting.label, AS_THE_STUDY)
            case checks.OneOf(choices=dict(choices)):
                return inputs.Choice(setting.label, ({"": AS_THE_STUDY} | choices).items())
        return field_for(setting)


class CheckForm(RowForm):
    key, fold, noun = "checks", "instructions", "check"
    placeholders = {"condition": "all"}


class QuestionForm(RowForm):
    key, fold, noun = "questions", "questions", "question"
    placeholders = {"choices": "for a choice", "low": "optional", "high": "optional"}
