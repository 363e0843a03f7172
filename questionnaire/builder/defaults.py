"""The values that follow from a preset."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.http import QueryDict

from humanlab_core.design.spec import PRESETS, Spec, preset_values
from questionnaire.builder.fields import TASK_LISTS

BLANK = Spec.from_preset(slug="", title="")
FIRST_PRESET = "class"


def blank(preset: str) -> Spec:
    return replace(BLANK, preset=preset, **preset_values(preset))


def changes(shown: str, chosen: str) -> dict[str, Any]:
    """What a change of preset sets: the keys that either of the two names, and no others."""
    keys = (preset_values(shown) | preset_values(chosen)).keys()
    return {key: getattr(blank(chosen), key) for key in keys - {"expected_students"}}  # hers stays


def as_typed(key: str, value: Any) -> list[str]:
    """What a browser sends for a setting that holds this value, but for empty boxes and menus."""
    if isinstance(value, bool):
        return ["on"] if value else []
    if key in TASK_LISTS:
        return list(value)
    return [", ".join(map(str, value)) if isinstance(value, list) else str(value)]


def all_as_typed(values: Mapping[str, Any]) -> dict[str, list[str]]:
    return {key: as_typed(key, value) for key, value in values.items()}


def type_in(typed: QueryDict, key: str, value: Any) -> None:
    typed.setlist(key, as_typed(key, value) or [""])  # left out, it would mean "as saved"


def follow(typed: QueryDict, values: Mapping[str, Any], *unedited: Spec) -> None:
    """Type in `values`, but spare each field that holds something else than one of `unedited`."""
    for key, value in values.items():
        held = list(filter(None, typed.getlist(key)))
        is_left_out = key not in typed and not isinstance(value, bool)
        if is_left_out or any(held == as_typed(key, getattr(spec, key)) for spec in unedited):
            type_in(typed, key, value)


def follow_preset(typed: QueryDict, saved: Spec) -> None:
    """Do what the page's script does on a change of preset, but spare what was just edited."""
    chosen, shown = typed.get("preset", ""), typed.get("shown_preset", "")
    if chosen != shown and chosen in PRESETS and shown in PRESETS:
        follow(typed, changes(shown, chosen), blank(shown), saved)
        typed["shown_preset"] = chosen
