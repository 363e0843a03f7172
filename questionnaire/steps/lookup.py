"""Reading a student's rows. Every request does so, so what cannot change is kept in memory."""

from copy import copy
from functools import lru_cache

from questionnaire.models import Block, Participant, Seat, Study
from questionnaire.seating.locks import study_lock
from questionnaire.sql.rows import get_raw, get_row

STAGE = "revision, state, revealed, first_revealed_at IS NOT NULL AS ever_revealed"
PARTICIPANT = f"""
    SELECT p.*, {STAGE}
    FROM questionnaire_participant AS p JOIN questionnaire_study AS s ON s.id = p.study_id
    WHERE p.token = %s
"""
STUDY = f"SELECT id, {STAGE} FROM questionnaire_study"
BLOCK = "SELECT * FROM questionnaire_block WHERE participant_id = %s AND position = %s"


def student_by_token(token: str) -> Participant:
    """With their study and seat. Like the others here, it raises `ObjectDoesNotExist`."""
    student = get_raw(Participant, PARTICIPANT, token)
    stage = (vars(student)[name] for name in ("revision", "state", "revealed", "ever_revealed"))
    student.seat = seat_by_id(student.seat_id, student.joined_at)
    student.study = study_at(student.study_id, *stage)
    return student


def study_by_code(join_code: str) -> Study:
    return study_at(*get_row(f"{STUDY} WHERE join_code = %s", join_code))


def locked_study(study_id: int) -> Study:
    """As `lock_study`, for one who only reads it."""
    return study_at(*get_row(f"{STUDY} WHERE id = %s {study_lock()}", study_id))


def study_at(study_id: int, revision: object, state: str, revealed: bool, ever: bool) -> Study:
    study = copy(kept_study(study_id, revision, ever))
    study.state, study.revealed = state, bool(revealed)
    return study


def block_at(student: Participant, position: int) -> Block:
    return get_raw(Block, BLOCK, student.pk, position)


@lru_cache(maxsize=32)
def kept_study(study_id: int, revision: object, ever_revealed: bool) -> Study:
    """But for its `STAGE`, whatever a student's request reads must change only with `revision`."""
    study = Study.objects.select_related("consent").get(pk=study_id)
    _ = study.spec  # parsed once, for all the copies
    if not ever_revealed:  # it may have been, a moment ago
        study.first_revealed_at = None
    return study


@lru_cache(maxsize=4096)
def seat_by_id(seat_id: int, joined_at: object) -> Seat:
    """Only `vacant` changes, and no step reads it.

    After a restore an id may be given to another seat, whose student has another `joined_at`.
    """
    return Seat.objects.get(pk=seat_id)
