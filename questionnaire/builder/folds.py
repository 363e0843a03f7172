"""The parts of the builder that are folded away. A setting's `section` names its fold.

The title and the sections "estimate" and "contact" are always in view.
"""

from itertools import groupby
from typing import NamedTuple

from django.forms import BoundField

from questionnaire.builder import inputs
from questionnaire.builder.spec_form import SpecForm

FOLDS = {
    "main": "Language and preset",
    "tasks": "Tasks and your own rules",
    "samples": "Samples and questions",
    "timing": "Training, timing and attention",
    "conditions": "Conditions, for an experiment",
    "instructions": "Your own instructions, and a check",
    "questions": "Closing questions",
    "words": "Your own words",
    "pictures": "Your own pictures",
    "texts": "Consent and debrief",
    "recruiter": "Homework, credit, Prolific or SONA",
    "file": "Study file, short name and seed",
}


class Fold(NamedTuple):
    name: str
    title: str
    fields: list[BoundField]
    is_open: bool

    @property
    def templates(self) -> list[str]:
        """A fold needs a template of its own only if it has more to show than its fields."""
        return [f"builder/folds/{self.name}.html", "builder/folds/_fields.html"]

    @property
    def rows(self) -> list[tuple[bool, list[BoundField]]]:
        """Runs of fields, and whether each run stands side by side, as numbers and menus do."""
        runs = groupby(self.fields, lambda of: isinstance(of.field, inputs.Whole | inputs.Choice))
        return [(narrow, list(fields)) for narrow, fields in runs]


def folds_of(form: SpecForm) -> list[Fold]:
    """A fold is open if it holds a problem, or a file that is not saved yet."""
    folds = []
    for name, title in FOLDS.items():
        fields = [field for field in form.section(name) if field.name != "title"]
        tables = [rows for rows in form.rows.values() if rows.row.fold == name]
        if fields or tables:
            is_open = any(field.errors or field.name == f"take_back_{name}" for field in fields)
            folds.append(Fold(name, title, fields, is_open or any(rows.faulty for rows in tables)))
    return folds
