"""Seating stays quick in a large study."""

import pytest
from django.db import connection
from django.utils import timezone

from questionnaire.models import Draw, Participant, Seat
from questionnaire.seating import allocation

pytestmark = pytest.mark.both_databases


@pytest.mark.postgresql
def test_claiming_a_seat_reads_a_few_rows_however_many_students_there_are(make_study):
    study, now = make_study(), timezone.now()
    draws = Draw.objects.bulk_create(
        Draw(study=study, number=k, n=5, samples=[]) for k in range(1, 1001)
    )
    seats = Seat.objects.bulk_create(
        Seat(study=study, draw=draw, side=side, place=0, vacant=False)
        for draw in draws
        for side in ("reduced", "full")
    )
    times = dict.fromkeys(("joined_at", "step_started_at", "silent_since"), now)
    Participant.objects.bulk_create(
        Participant(study=study, seat=seat, consent=study.consent, token=str(seat.pk), **times)
        for seat in seats
    )

    def rows_read():
        cursor.execute("SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables")
        return cursor.fetchone()[0]

    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
        before = rows_read()
        for token in ("opens-a-draw", "fills-it"):
            allocation.join(study, token=token, now=now, recruiter_id=token)
        assert 0 < rows_read() - before < 100
