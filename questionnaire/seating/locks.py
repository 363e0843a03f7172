"""The order in which rows are locked: the study, then its participants, then their blocks.

Saving an answer locks one participant and then their block. Whoever changes seats, or several
participants, locks the study first. As nobody locks in the other direction, nothing deadlocks.
SQLite needs no row locks: each transaction there holds the one write lock.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from questionnaire.models import Study
from questionnaire.sql.rows import get_raw

LONGEST_IDLE = "10s"


@contextmanager
def short_transaction() -> Iterator[None]:
    """`atomic`, which PostgreSQL ends if this server freezes, so that its locks stop no other."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{LONGEST_IDLE}'")
        yield


def lock_study(study_id: int) -> Study:
    """Gives the study as it is now. Raises `ObjectDoesNotExist` if it has been deleted."""
    return get_raw(
        Study, f"SELECT * FROM questionnaire_study WHERE id = %s {study_lock()}", study_id
    )


def study_lock() -> str:
    # NO KEY: the foreign keys of new rows may still be checked while the lock is held.
    return "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""


def lock_for_deletion(study_id: int) -> Study:
    """Lock a study and all its participants, so that no row is added while it is deleted.

    Django deletes blocks before participants, which is against the order above.
    """
    study = Study.objects.select_for_update().get(pk=study_id)
    list(study.everyone.select_for_update().values_list("pk"))
    return study
