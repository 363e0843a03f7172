"""The apostrophe that keeps a spreadsheet from running a student's text in a CSV export."""

import re

# Text that already starts with apostrophes gets one more, so that reading can take one off.
FORMULA = re.compile(r"'*\s*[=+@-]")
NUMBER = re.compile(r"-\d+(\.\d+)?")
GUARDED_TABLES = ("descriptions", "questions", "steps")


def never_a_formula(text: str) -> str:
    """A plain number is harmless.

    >>> never_a_formula("=1+1"), never_a_formula("-2.5")
    ("'=1+1", '-2.5')
    """
    return f"'{text}" if FORMULA.match(text) and not NUMBER.fullmatch(text) else text


def as_typed(text: str) -> str:
    """Undoes `never_a_formula`."""
    return text.removeprefix("'") if FORMULA.match(text) else text
