"""Form fields that the pages on learning theory share."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from django import forms

from humanlab_core.errors import InputError


class QuantityField(forms.CharField):
    def __init__(self, label: str, hint: str, check: Callable[[str], Decimal]) -> None:
        super().__init__(label=label, help_text=hint, max_length=30, required=False)
        self.check = check

    def clean(self, value: Any) -> Decimal:
        try:
            return self.check(super().clean(value))
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


def class_field() -> forms.ChoiceField:
    choices = {"": "Smallest that fits", "thresholds": "Thresholds", "intervals": "Intervals"}
    return forms.ChoiceField(label="Class of rules", choices=choices, required=False)
