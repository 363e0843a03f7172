"""Reading a student's rows. Every step does so, so what cannot change is kept in memory."""

from copy import copy
from functools import lru_cache

from questionnaire.models import Block, Participant, Seat, Study
from questionnaire.sql.rows import get_raw

PARTICIPANT = """
    SELECT p.*, s.revision, s.state = 'open' AND s.first_revealed_at IS NULL AS is_running
    FROM questionnaire_participant AS p JOIN questionnaire_study AS s ON s.id = p.study_id
    WHERE p.token = %s
"""
STUDY = "SELECT * FROM questionnaire_study WHERE id = %s"
BLOCK = "SELECT * FROM questionnaire_block WHERE participant_id = %s AND position = %s"


def student_by_token(token: str) -> Participant:
    """With their study and seat. Raises `ObjectDoesNotExist`."""
    student = get_raw(Participant, PARTICIPANT, token)
    revision, is_running = vars(student)["revision"], vars(student)["is_running"]
    student.seat = seat_by_id(student.seat_id, student.joined_at)
    if is_running:
        student.study = copy(open_study(student.study_id, revision))
    else:
        student.study = get_raw(Study, STUDY, student.study_id)
    return student


def block_at(student: Participant, position: int) -> Block:
    return get_raw(Block, BLOCK, student.pk, position)


@lru_cache(maxsize=32)
def open_study(study_id: int, revision: object) -> Study:
    """A study that is open and was never revealed.

    Whatever else a step reads from a study must change only together with its `revision`.
    """
    study = get_raw(Study, STUDY, study_id)
    # It may have been closed or revealed a moment ago, and that must not be kept.
    study.state, study.revealed, study.first_revealed_at = Study.State.OPEN, False, None
    return study


@lru_cache(maxsize=4096)
def seat_by_id(seat_id: int, joined_at: object) -> Seat:
    """Only `vacant` changes, and no step reads it.

    After a restore an id may be given to another seat, whose student has another `joined_at`.
    """
    return Seat.objects.get(pk=seat_id)
