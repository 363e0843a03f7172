"""Reading a student's rows. Every request does so, so what cannot change is kept in memory."""

from copy import copy
from functools import lru_cache

from questionnaire.models import Block, Participant, Seat, Study
from questionnaire.seating.locks import STUDY, study_lock
from questionnaire.sql.rows import get_raw, get_row

IS_RUNNING = "state = 'open' AND first_revealed_at IS NULL"
PARTICIPANT = f"""
    SELECT p.*, s.revision, {IS_RUNNING} AS is_running
    FROM questionnaire_participant AS p JOIN questionnaire_study AS s ON s.id = p.study_id
    WHERE p.token = %s
"""
STUDY_VERSION = f"SELECT id, revision, {IS_RUNNING} FROM questionnaire_study"
BLOCK = "SELECT * FROM questionnaire_block WHERE participant_id = %s AND position = %s"


def student_by_token(token: str) -> Participant:
    """With their study and seat. Like the others here, it raises `ObjectDoesNotExist`."""
    student = get_raw(Participant, PARTICIPANT, token)
    revision, is_running = vars(student)["revision"], vars(student)["is_running"]
    student.seat = seat_by_id(student.seat_id, student.joined_at)
    student.study = study_at(student.study_id, revision, is_running)
    return student


def study_by_code(join_code: str) -> Study:
    return study_at(*get_row(f"{STUDY_VERSION} WHERE join_code = %s", join_code))


def locked_study(study_id: int) -> Study:
    """As `lock_study`, for one who only reads it."""
    return study_at(*get_row(f"{STUDY_VERSION} WHERE id = %s {study_lock()}", study_id))


def study_at(study_id: int, revision: object, is_running: bool) -> Study:
    return copy(open_study(study_id, revision)) if is_running else get_raw(Study, STUDY, study_id)


def block_at(student: Participant, position: int) -> Block:
    return get_raw(Block, BLOCK, student.pk, position)


@lru_cache(maxsize=32)
def open_study(study_id: int, revision: object) -> Study:
    """A study that is open and was never revealed.

    Whatever else a step reads from a study must change only together with its `revision`.
    """
    study = Study.objects.select_related("consent").get(pk=study_id)
    _ = study.spec  # parsed once, for all the copies
    # It may have been closed or revealed a moment ago, and that must not be kept.
    study.state, study.revealed, study.first_revealed_at = Study.State.OPEN, False, None
    return study


@lru_cache(maxsize=4096)
def seat_by_id(seat_id: int, joined_at: object) -> Seat:
    """Only `vacant` changes, and no step reads it.

    After a restore an id may be given to another seat, whose student has another `joined_at`.
    """
    return Seat.objects.get(pk=seat_id)
