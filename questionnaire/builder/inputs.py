"""Kinds of input. Each reads what was typed, and leaves `parse_spec` to judge it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from django import forms
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from humanlab_core.numbers import AmbiguousNumber, parse_number


class Text(forms.CharField):
    def __init__(self, label: str, hint: str = "", **options: Any) -> None:
        super().__init__(label=label, help_text=hint, required=False, **options)


class Hidden(Text):
    def __init__(self) -> None:
        super().__init__("", widget=forms.HiddenInput)


class Choice(Text):
    def __init__(
        self, label: str, choices: Iterable[tuple[str, str]], hint: str = "", radios: bool = False
    ) -> None:
        widget = forms.RadioSelect if radios else forms.Select
        super().__init__(label, hint, widget=widget(choices=list(choices)))


class Flag(forms.BooleanField):
    def __init__(self, label: str, hint: str = "") -> None:
        super().__init__(label=label, help_text=hint, required=False)


class YesOrNo(Choice):
    """Gives None where it is left at `neither`."""

    def __init__(self, label: str, neither: str) -> None:
        super().__init__(label, [("", neither), ("True", "Yes"), ("False", "No")])

    def clean(self, value: Any) -> Any:
        return {"True": True, "False": False}.get(super().clean(value))


def as_whole(text: str) -> int | str:
    with suppress(ValueError):
        return int(text)
    return text


class Whole(Text):
    """An empty box gives None, as a key left out of the study file."""

    widget = forms.TextInput({"inputmode": "numeric"})

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        return as_whole(text) if text else None


class Number(Whole):
    widget = forms.TextInput()  # a phone's decimal keypad may have no minus key

    def clean(self, value: Any) -> Any:
        typed = super().clean(value)
        try:
            return parse_number(typed) if isinstance(typed, str) else typed
        except AmbiguousNumber as error:
            raise forms.ValidationError(str(error)) from None
        except ValueError:
            return typed


class List(Text):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return re.findall(r"[^\s,;\[\]]+", super().clean(value))


class Lines(Text):
    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return [line for line in super().clean(value).splitlines() if line.strip()]


class WholeList(List):
    def clean(self, value: Any) -> Any:
        return [as_whole(part) for part in super().clean(value)] or None


class Menus(forms.SelectMultiple):
    """An ordered list, as a menu for each place."""

    use_fieldset = True

    def __init__(self, places: Sequence[str]) -> None:
        super().__init__()
        self.places = places

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = [*(value or []), *[""] * len(self.places)]
        menu = forms.Select(choices=[("", "No task"), *self.choices])
        ids = [f"{attrs['id']}{k or ''}" for k in range(len(self.places))]
        menus = (
            (name, place, menu.render(name, chosen[k], attrs | {"id": ids[k]}, renderer))
            for k, place in enumerate(self.places)
        )
        return format_html_join("", '<label class="place {}"><span>{}</span>{}</label>', menus)


class Tasks(forms.Field):
    def __init__(self, label: str, places: Sequence[str], hint: str) -> None:
        super().__init__(label=label, help_text=hint, required=False, widget=Menus(places))

    def to_python(self, value: Any) -> list[str]:
        return [name for name in value or [] if name]


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class Upload(forms.Field):
    """Gives a list of files, unread. The page's script applies the same limits before sending."""

    def __init__(
        self, label: str, hint: str, *, max_bytes: int, max_files: int = 1, **attrs: Any
    ) -> None:
        self.max_bytes = max_bytes
        self.too_large = f"This is over the limit of {max_bytes / 1e6:g} MB. Use smaller files."
        attrs |= {
            "multiple": max_files > 1,
            "data-max-bytes": max_bytes,
            "data-too-large": self.too_large,
            "data-max-files": max_files,
        }
        super().__init__(label=label, help_text=hint, required=False, widget=FilesInput(attrs))

    def to_python(self, value: Any) -> list[Any]:
        files = list(value or [])
        if sum(file.size for file in files) > self.max_bytes:
            raise forms.ValidationError(self.too_large)
        return files
