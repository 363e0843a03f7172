"""Claiming a seat, giving it up, and offering it again.

Whoever changes who sits where first locks the study's row, so two newcomers never read the same
vacancy. The constraint `one_holder_a_seat` backs the lock.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q

from humanlab_core.design.draws import condition_of_draw, samples_of_draw, size_of_draw
from humanlab_core.design.timeline import before_the_blocks, seats_of_a_draw
from questionnaire.models import ConsentText, Draw, Participant, Seat, Study, Tombstone
from questionnaire.seating import heartbeat, screen_reader, silence, tombstones
from questionnaire.seating.locks import lock_study, short_transaction
from questionnaire.sql.rows import first_row, get_row
from questionnaire.steps.lookup import locked_study
from questionnaire.studies.stored_materials import materials_of

FAR_MORE = 1.5  # this many times the expected students is far more than a class should need

# A whole hall queues for the lock, so what each join runs under it is written out.
TAKE_FIRST_VACANT = """
    UPDATE questionnaire_seat SET vacant = false WHERE id = (
        SELECT id FROM questionnaire_seat WHERE study_id = %s AND vacant ORDER BY id LIMIT 1
    ) RETURNING *
"""
LAST_DRAW = "SELECT coalesce(max(number), 0) FROM questionnaire_draw WHERE study_id = %s"
ANYTHING_UNUSUAL = """
    SELECT 1 FROM questionnaire_participant WHERE token = %s
    UNION ALL SELECT 1 FROM questionnaire_participant WHERE study_id = %s AND recruiter_id = %s
    UNION ALL SELECT 1 FROM questionnaire_tombstone WHERE digest IN (%s, %s)
    UNION ALL SELECT 1 FROM questionnaire_participant
        WHERE study_id = %s AND holds_seat AND finished_at IS NULL AND silent_since <= %s
    LIMIT 1
"""


class NotJoinable(Exception):
    """The study takes no newcomers."""


class HasWithdrawn(Exception):
    """This recruiter id has withdrawn from the study, and may not take part again."""


class LinkErased(Exception):
    """The consent form with this token has since been declined, or its student has withdrawn."""


def join(
    study: Study,
    *,
    token: str,
    now: datetime,
    recruiter_id: str | None = None,
    seen_draws: Collection[int] = (),
    consent_text: str = "",
    by_screen_reader: bool = False,
) -> Participant:
    """Seat a student who agreed to `study.consent`, or to its longer form `consent_text`. A known
    token or id gives the same student.

    They get no seat in `seen_draws`, now or later. Raises any of the three above, or
    `ObjectDoesNotExist` if the study has been deleted.
    """
    agreed = {"consent_id": study.consent_id, "retention_days": study.spec.retention_days}
    times = dict.fromkeys(("joined_at", "step_started_at", "silent_since"), now)
    longer = consent_text and {
        "text": consent_text,
        "mentions_reveal": study.consent.mentions_reveal,
    }
    signs = signs_to_look_for(study, token, recruiter_id, now)
    with short_transaction():
        study = locked_study(study.pk)
        if first_row(ANYTHING_UNUSUAL, *signs):
            if known := already_joined(study, token, recruiter_id):
                return known
            if recruiter_id and has_withdrawn(study, recruiter_id):
                raise HasWithdrawn
            if Tombstone.objects.filter(pk=tombstones.of_erased_link(token)).exists():
                raise LinkErased
            release_abandoned_seats(study, now)
        if study.state != Study.State.OPEN:
            raise NotJoinable
        if longer:
            stored = ConsentText.objects.filter(**longer).first()
            agreed["consent_id"] = (stored or ConsentText.objects.create(**longer)).pk
        if by_screen_reader:
            placed = screen_reader.placing(study)
        else:
            late = study.first_revealed_at is not None
            placed = {"seat": take_vacant_seat(study, seen_draws), "late": late}
        student = Participant.objects.create(
            study=study, token=token, recruiter_id=recruiter_id, **placed, **agreed, **times
        )
        seen = [tombstones.of_seen_draw(student.code or "", draw) for draw in seen_draws]
        tombstones.leave(student, seen)
    return student


def signs_to_look_for(
    study: Study, token: str, recruiter_id: str | None, now: datetime
) -> tuple[str | int | None, ...]:
    """For `ANYTHING_UNUSUAL`, which finds no row if this is a newcomer and no seat is abandoned."""
    barred_id = recruiter_id and tombstones.of_recruiter_id(study, recruiter_id)
    erased_link = tombstones.of_erased_link(token)
    cutoff = connection.ops.adapt_datetimefield_value(silence.cutoffs(study, now).not_begun)
    return token, study.pk, recruiter_id, erased_link, barred_id, study.pk, cutoff


def already_joined(study: Study, token: str, recruiter_id: str | None) -> Participant | None:
    same_person = Q(token=token)
    if recruiter_id:
        same_person |= Q(study=study, recruiter_id=recruiter_id)
    return Participant.objects.filter(same_person).first()


def has_withdrawn(study: Study, recruiter_id: str) -> bool:
    return study.tombstones.filter(pk=tombstones.of_recruiter_id(study, recruiter_id)).exists()


def take_vacant_seat(
    study: Study, seen_draws: Collection[int], condition: str | None = None
) -> Seat:
    """The earliest one, in `condition` if that is given. Adds draws as needed. Needs the lock."""
    while not (seat := take_stored_seat(study, seen_draws, condition)):
        add_draw(study)
    return seat


def take_stored_seat(
    study: Study, seen_draws: Collection[int], condition: str | None
) -> Seat | None:
    if not (seen_draws or condition):
        return next(iter(Seat.objects.raw(TAKE_FIRST_VACANT, [study.pk])), None)
    seats = study.seats.filter(vacant=True).exclude(draw__in=seen_draws).order_by("pk")
    if seat := (seats.filter(condition=condition) if condition else seats).first():
        seat.vacant = False
        seat.save(update_fields=["vacant"])
    return seat


def add_draw(study: Study) -> None:
    """Store the study's next draw, with its seats in the order of filling."""
    number = get_row(LAST_DRAW, study.pk)[0] + 1
    n, condition = size_of_draw(study.spec, number), condition_of_draw(study.spec, number)
    samples = samples_of_draw(study.spec, materials_of(study), number, n)
    draw = Draw.objects.create(study=study, number=number, n=n, samples=samples)
    Seat.objects.bulk_create(
        Seat(study=study, draw=draw, side=side, place=place, condition=condition)
        for side, place in seats_of_a_draw(study.spec)
    )


def seat_before_beginning(participant: Participant, now: datetime) -> None:
    """Find a seat for one who lost theirs before the first block, and now goes on.

    They have seen nothing of their draw, so any seat of their condition will do.
    Updates `participant`. Costs no query for a student who holds a seat or has begun.
    """
    if participant.holds_seat or participant.excluded:
        return
    if participant.step >= len(before_the_blocks(participant.spec)):
        return
    seen_draws = tombstones.draws_seen(participant.study, participant.code or "")
    with short_transaction():
        study = lock_study(participant.study_id)
        unseated = study.participants.filter(
            pk=participant.pk, step=participant.step, holds_seat=False, excluded=False
        )
        if unseated.exists():
            seat = participant.seat
            if not study.spec.one_student_a_draw:  # a pilot's seat went to nobody else
                release_abandoned_seats(study, now)
                seat = take_vacant_seat(study, seen_draws, seat.condition)
            unseated.update(seat=seat, holds_seat=True, silent_since=now)
        participant.refresh_from_db(fields=["seat", "holds_seat", "excluded"])


def move_past_idle_joins(participant: Participant) -> None:
    """Keep a class in pairs when many people join and never begin. Updates `participant`.

    Such people take up the early seats, and push real students into late draws where no partner
    will come. So a student who begins in a draw far beyond what the class should need moves to an
    early seat whose holder has not begun, beside a student who has if possible.
    """
    study = participant.study
    if participant.step or not participant.holds_seat or study.spec.one_student_a_draw:
        return
    last_draw = FAR_MORE * study.spec.expected_students / len(seats_of_a_draw(study.spec))
    if Draw.objects.filter(pk=participant.seat.draw_id, number__lte=last_draw).exists():
        return
    begun = Participant.objects.filter(step__gt=0, holds_seat=True)
    on_offer = (
        study.seats.filter(draw__number__lte=last_draw, condition=participant.seat.condition)
        .filter(Q(vacant=True) | Q(participants__step=0, participants__holds_seat=True))
        .order_by(Exists(begun.filter(seat__draw=OuterRef("draw"))).desc(), "pk")
    )
    if not on_offer.exists():
        return
    on_offer = on_offer.exclude(draw__in=tombstones.draws_seen(study, participant.code or ""))
    with short_transaction():
        lock_study(study.pk)
        if seat := on_offer.first():
            # Either student may have begun since they were read, and then stays.
            waiting = study.participants.filter(step=0, holds_seat=True)
            waiting.filter(seat=seat).update(holds_seat=False)
            if not seat.participants.filter(holds_seat=True).exists():
                waiting.filter(pk=participant.pk, seat=participant.seat_id).update(seat=seat)
            refresh_vacancy(study, [seat.pk, participant.seat_id])
        participant.refresh_from_db(fields=["seat", "holds_seat", "excluded"])


def release_abandoned_seats(study: Study, now: datetime) -> None:
    """Needs the lock."""
    holders = Participant.objects.filter(study=study, holds_seat=True, finished_at=None)
    if not holders.filter(silence.cutoffs(study, now).passed).exists():
        return
    cutoffs = silence.cutoffs(study, now, heartbeat.note_pause(now))
    # A locked row is a student whose answer is being saved: they are back, so pass them over.
    silent = holders.filter(cutoffs.passed).select_for_update(skip_locked=True, no_key=True)
    if seat_ids := list(silent.values_list("seat_id", flat=True)):
        unseat_holders(study, seat_ids)


@transaction.atomic
def release_seat(seat: Seat) -> None:
    """Offer a seat again at once. Its student may still return and finish."""
    unseat_holders(lock_study(seat.study_id), [seat.pk])


def unseat_holders(study: Study, seat_ids: Collection[int]) -> None:
    holders = Participant.objects.filter(seat__in=seat_ids, holds_seat=True, finished_at=None)
    holders.update(holds_seat=False)
    refresh_vacancy(study, seat_ids)


@contextmanager
def reseating(participant: Participant) -> Iterator[None]:
    """Wraps the saving of an answer from one who had lost the seat, or is now excluded."""
    with short_transaction():
        lock_study(participant.study_id)
        yield
        participant.refresh_from_db(fields=["excluded"])  # a researcher may have just changed it
        others = Participant.objects.filter(seat=participant.seat_id).exclude(pk=participant.pk)
        taken = others.filter(holds_seat=True).exists()
        participant.holds_seat = not (participant.excluded or taken)
        participant.save(update_fields=["holds_seat"])
        refresh_vacancy(participant.study, [participant.seat_id])


def refresh_vacancy(study: Study, seat_ids: Collection[int]) -> None:
    """A seat is vacant unless someone holds it or has finished in it. Needs the lock."""
    if study.spec.one_student_a_draw:
        return
    occupants = Participant.objects.filter(
        Q(holds_seat=True) | Q(finished_at__isnull=False), seat=OuterRef("pk"), excluded=False
    )
    seats = Seat.objects.filter(pk__in=seat_ids).exclude(draw__number=screen_reader.DRAW_NUMBER)
    seats.update(vacant=~Exists(occupants))
