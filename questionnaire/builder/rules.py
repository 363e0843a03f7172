"""A study's own rules: a row of the builder for each, and the attributes that they can use."""

from typing import Any

from humanlab_core.design.materials import BUILTIN_DOMAINS, builtin_domain
from humanlab_core.phrases import listed
from questionnaire.builder.rows import RowForm
from questionnaire.models import Study

COLUMNS = "label_column", "role_column"
VALUES_SHOWN = 4


class RuleForm(RowForm):
    key, fold, noun = "rules", "tasks", "rule"
    placeholders = {
        "title": "optional",
        "low": "lowest",
        "high": "highest",
        "label_column": "instead of a range",
        "role_column": "optional",
    }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["attribute"].widget.attrs["list"] = "attributes"
        for key in COLUMNS:
            self.fields[key].widget.attrs["list"] = "columns"

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("label_column"):  # Only they have one, so the menu can be left.
            self.cleaned_data["domain"] = "pictures"
        return super().clean()


def attribute_ranges(study: Study | None) -> list[tuple[str, str, str]]:
    """(domain, attribute or column, its values) for all that a rule could use."""
    language = study.spec.language if study else "en"
    domains = {name: builtin_domain(name, language) for name in BUILTIN_DOMAINS}
    if study:
        domains |= {row.name: row.domain for row in study.materials.defer("norms")}
    return [
        (name, heading, values_in_words(cells))
        for name, domain in domains.items()
        for heading, cells in domain.table.items()
    ]


def values_in_words(cells: tuple[Any, ...]) -> str:
    if not isinstance(cells[0], str):
        return f"{min(cells):g} to {max(cells):g}"
    values = [text[:20] or "empty" for text in dict.fromkeys(cells)]
    return listed([*values[:VALUES_SHOWN], "others"] if len(values) > VALUES_SHOWN else values)
