from django.db import models
from django.db.models import Q

from humanlab_core.design.screen_reader import for_screen_reader
from humanlab_core.design.spec import Spec
from questionnaire.codes import grouped, new_personal_code
from questionnaire.models.studies import ConsentText, Study


class Draw(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="draws", db_index=False)
    number = models.PositiveIntegerField()
    n = models.PositiveSmallIntegerField()
    samples = models.JSONField()  # a list of design.draws.Sample

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "number"], name="one_draw_a_number")
        ]


class Seat(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="seats")
    draw = models.ForeignKey(Draw, models.CASCADE, related_name="seats", db_index=False)
    side = models.CharField(max_length=10)  # reduced, full, or both in the pilot design
    place = models.PositiveSmallIntegerField()
    vacant = models.BooleanField(default=True)
    # The same in all seats of a draw. It is kept here because every step reads the seat.
    condition = models.CharField(max_length=30, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["draw", "side", "place"], name="one_seat_a_place")
        ]
        indexes = [
            models.Index(fields=["study", "id"], condition=Q(vacant=True), name="vacant_seats")
        ]


class Participant(models.Model):
    """A student. Several may pass through one seat, but only one holds it at a time."""

    class ExclusionReason(models.TextChoices):
        """A fixed list, since free text could name a student in the log and the export."""

        INATTENTIVE = "inattentive", "not attending to the task"
        NOT_GENUINE = "not_genuine", "automated or repeated participation"
        INELIGIBLE = "ineligible", "not meeting the study’s criteria"
        TECHNICAL = "technical", "a technical problem"
        TEST = "test", "being a test run"
        OTHER = "other", "another reason"

    study = models.ForeignKey(
        Study, models.CASCADE, related_name="everyone", related_query_name="participants"
    )
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="participants")
    holds_seat = models.BooleanField(default=True)
    screen_reader = models.BooleanField(default=False)  # see seating/screen_reader.py
    consent = models.ForeignKey(ConsentText, models.PROTECT, related_name="+", db_index=False)
    joined_at = models.DateTimeField()
    retention_days = models.PositiveIntegerField(default=90)  # as stated in that consent text

    # The ways back to a person. Each is null once the retention time has passed.
    token = models.CharField(max_length=32, null=True)  # noqa: DJ001
    code = models.CharField(max_length=16, null=True, default=new_personal_code)  # noqa: DJ001
    recruiter_id = models.CharField(max_length=64, null=True)  # noqa: DJ001
    student_number = models.CharField(max_length=32, null=True)  # noqa: DJ001

    step = models.PositiveSmallIntegerField(default=0)  # an index into steps.sequence.steps
    turn = models.PositiveSmallIntegerField(default=0)  # the page, in a step that has several
    step_started_at = models.DateTimeField()
    draft = models.JSONField(null=True)  # unsent taps on that step; see steps/drafts.py
    silent_since = models.DateTimeField()  # the last answer, or the end of a running study clock
    finished_at = models.DateTimeField(null=True)  # on leaving the last block
    late = models.BooleanField(default=False)  # had not finished when the rules were first shown
    instructions_seconds = models.FloatField(null=True)
    wrong_tries = models.PositiveIntegerField(default=0)  # at the check of understanding
    closing_answers = models.JSONField(null=True)  # by the question's name, if not skipped
    wrong_sums = models.PositiveSmallIntegerField(default=0)
    excluded = models.BooleanField(default=False)  # for the sums or by hand; results read this
    # Empty unless a researcher excluded the student by hand.
    exclusion_reason = models.CharField(max_length=20, choices=ExclusionReason, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["token"], name="one_student_a_token"),
            models.UniqueConstraint(fields=["code"], name="one_student_a_code"),
            models.UniqueConstraint(
                fields=["study", "recruiter_id"],
                condition=Q(recruiter_id__isnull=False),
                name="one_student_a_recruiter_id",
            ),
            models.UniqueConstraint(
                fields=["seat"], condition=Q(holds_seat=True), name="one_holder_a_seat"
            ),
        ]
        indexes = [
            models.Index(
                fields=["study", "silent_since"],
                condition=Q(holds_seat=True, finished_at__isnull=True),
                name="holders_by_silence",
            )
        ]

    @property
    def design(self) -> Spec:
        """What their blocks are drawn from, with all its conditions."""
        return for_screen_reader(self.study.spec) if self.screen_reader else self.study.spec

    @property
    def spec(self) -> Spec:
        """The study as this student sits it."""
        return self.design.in_condition(self.seat.condition)

    @property
    def path(self) -> str:
        return f"/s/{self.token}"

    @property
    def shown_code(self) -> str:
        return grouped(self.code or "")


class Tombstone(models.Model):
    """A keyed hash of a link, code or recruiter id that is no longer in use.

    It leads to no answer, seat or time of day. See `seating.tombstones`.
    """

    digest = models.CharField(max_length=64, primary_key=True)
    study = models.ForeignKey(Study, models.CASCADE, related_name="tombstones")
    expires_on = models.DateField()


class Heartbeat(models.Model):
    """One row: when the server last ran, and its latest pause. See `seating.heartbeat`."""

    last_beat = models.DateTimeField(null=True)
    paused_from = models.DateTimeField(null=True)
    paused_until = models.DateTimeField(null=True)
