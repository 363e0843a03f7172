"""Taps on a page that went out of view before it was sent, kept for the next tab or device."""

from humanlab_core.steps.kind import Form
from questionnaire.steps import progress
from questionnaire.steps.progress import Position

FIELD = "draft_of_step"  # sent in place of `step`, by static/js/student.js


def keep(position: Position, typed: Form) -> None:
    """Raises `Overtaken`. A draft is no answer: no result or export reads it."""
    participant = position.participant
    if participant.study.takes_answers and typed[FIELD] == str(participant.step):
        draft = position.step.plugin.draft(position.scene, typed)
        progress.update_if_unchanged(participant, ["step"], {"draft": draft or None})
