"""A form's field for a setting, made from its declaration."""

from collections.abc import Mapping

from django import forms
from django.utils.text import capfirst
from django.utils.translation import get_language_info

from humanlab_core.design import value_checks as checks
from humanlab_core.design.setting import Setting
from humanlab_core.design.spec import SETTINGS
from humanlab_core.stimuli.words import languages
from questionnaire.builder import inputs

# The settings that list tasks: the kind of task that each takes, and a label for each place.
TASK_LISTS = {
    "tasks": ("stability", [f"{place}." for place in range(1, 11)]),
    "rademacher": ("rademacher", ["Reduced side", "Full side"]),
}


def study_field(key: str) -> forms.Field:
    """Most settings take the input that suits their kind of value. A few have their own."""
    setting = SETTINGS[key]
    if key in TASK_LISTS:
        return inputs.Tasks(setting.label, TASK_LISTS[key][1], setting.hint)
    if key == "language":
        names = [(code, capfirst(get_language_info(code)["name_local"])) for code in languages()]
        return inputs.Choice(setting.label, names, setting.hint)
    return field_for(setting, radios=key == "preset")


def field_for(setting: Setting, *, radios: bool = False) -> forms.Field:
    label, hint = setting.label, setting.hint
    match setting.check:
        case checks.Flag():
            return inputs.Flag(label, hint)
        case checks.Whole():
            return inputs.Whole(label, hint)
        case checks.Number():
            return inputs.Number(label, hint)
        case checks.OneOf(choices=choices):
            worded = choices if isinstance(choices, Mapping) else {name: name for name in choices}
            return inputs.Choice(label, worded.items(), hint, radios=radios)
        case checks.Moment():
            return inputs.Text(label, hint, widget=forms.TextInput({"data-moment": True}))
        case checks.Lines():
            return inputs.Lines(label, hint)
        case checks.ListOf(item=checks.Whole()):
            return inputs.WholeList(label, hint)
        case checks.ListOf():
            return inputs.List(label, hint)
        case checks.Text(lines=lines) if lines > 1:
            return inputs.Text(label, hint, widget=forms.Textarea({"rows": lines}))
        case _:
            return inputs.Text(label, hint)
