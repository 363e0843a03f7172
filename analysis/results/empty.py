"""Why a page of results has nothing to show. Every such page includes results/_empty.html."""

from typing import NamedTuple

from django.db.models import Count, Q

from analysis.queries import INCLUDED, blocks_of
from humanlab_core.phrases import counted, listed
from questionnaire.models import Study


class Reason(NamedTuple):
    """`action` names the button that results/_empty.html offers."""

    heading: str
    text: str
    action: str


def why_empty(study: Study, live: bool = False) -> Reason:
    """A `live` page fills in by itself."""
    answered = blocks_of(study).filter(responses__isnull=False)
    counts = answered.aggregate(
        students=Count("participant", distinct=True),
        excluded=Count("participant", distinct=True, filter=Q(participant__excluded=True)),
        included=Count("pk", filter=INCLUDED),
        with_late=Count("pk", filter=Q(late=True, participant__excluded=False)),
        with_spoilt=Count("pk", filter=Q(spoilt=True, late=False, participant__excluded=False)),
    )
    if counts["included"]:
        text = "Some answers count, but not the ones that this page needs."
        return Reason("Too few answers", *_with_advice(study, live, text))
    if counts["students"]:
        return _all_left_out(counts)
    return Reason("No answers yet", *_nobody_answered(study, live))


def _all_left_out(counts: dict[str, int]) -> Reason:
    students, excluded = counts["students"], counts["excluded"]
    reasons = {"with_spoilt": "had the study time spoilt", "with_late": "answered after the reveal"}
    why = listed((text for key, text in reasons.items() if counts[key]), "or")
    if excluded == students:
        text = f"Every student who answered is excluded ({students:,} in all)."
    elif excluded:
        text = (
            f"Of the {counted(students, 'student')} who answered, {excluded:,} "
            f"{'is' if excluded == 1 else 'are'} excluded, and the rest {why}."
        )
    else:
        text = f"In every task that was answered, the student {why}."
    return Reason(
        "Every answer is left out",
        f"{text} Their answers are kept, and are in the export.",
        "attention" if excluded else "room",
    )


def _nobody_answered(study: Study, live: bool) -> tuple[str, str]:
    if study.state == Study.State.DRAFT:
        if not study.words_confirmed:
            return "Read and confirm this study's words. Then you can open it.", "design"
        return "This study is a draft. Check its design, then open it to students.", "open"
    if study.participants.exists():
        return _with_advice(study, live, "Students have joined, and none has done a first task.")
    if study.frozen:
        return _with_advice(study, live, "Everyone who joined has withdrawn, or been erased.")
    return _with_advice(study, live, "So far nobody has joined.")


def _with_advice(study: Study, live: bool, text: str) -> tuple[str, str]:
    """Adds what will bring more answers."""
    if study.revealed:
        return f"{text} The rules are revealed, so no further answer can count.", "design"
    at_work = study.participants.filter(finished_at=None, holds_seat=True)
    if study.takes_answers and at_work.exists():
        wait = "Results will appear here." if live else "Reload this page in a few minutes."
        return f"{text} {wait}", "room"
    if study.state == Study.State.OPEN:
        return f"{text} The study is open: show your students the join code.", "room"
    return f"{text} Nobody can join this study now. Open it again to collect answers.", "open"
