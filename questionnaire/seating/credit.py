"""Course credit: the student number that a finisher gives, and the list of those numbers.

A number is kept as a recruiter's id is. No page for staff and no export puts it beside an answer,
and it goes with the student's link: on withdrawal, or after the retention time.
"""

import re
import unicodedata
from typing import Any

from humanlab_core.steps.kind import Form
from questionnaire.models import Participant, Study

FIELD = "student_number"
# It starts with a letter or a digit, so no spreadsheet takes it for a formula.
NUMBER = re.compile(r"[^\W_][\w./-]{1,31}")


def is_asked(student: Participant) -> bool:
    return student.study.spec.recruiter == "course" and student.finished_at is not None


def read_number(typed: str) -> str | None:
    """From any keyboard, with or without spaces. None if it is no student number.

    >>> read_number(" s 00１2-٣ "), read_number("=1+1")
    ('S0012-3', None)
    """
    text = "".join(unicodedata.normalize("NFKC", typed).upper().split())
    number = "".join(str(unicodedata.decimal(letter, letter)) for letter in text)
    return number if NUMBER.fullmatch(number) else None


def give_number(student: Participant, typed: str) -> bool:
    """A later one corrects the earlier. Nobody is told that another sitting gave the same."""
    number = read_number(typed)
    if number:
        still_linked = Participant.objects.filter(pk=student.pk).exclude(token=None)
        still_linked.update(student_number=number)
    return bool(number)


def form_for(student: Participant, typed: Form) -> dict[str, Any] | None:
    """What student/_credit.jinja shows. A number that is still in `typed` was refused."""
    if not is_asked(student):
        return None
    saved = student.student_number
    return {"saved": saved, "refused": FIELD in typed, "typed": typed.get(FIELD, saved or "")}


def numbers_to_credit(study: Study) -> list[str]:
    """Each once, however it was punctuated. The order comes from the numbers alone."""
    given = filter(None, study.everyone.values_list("student_number", flat=True))
    distinct = {re.sub(r"[\W_]", "", number): number for number in sorted(given)}
    return sorted(distinct.values())
