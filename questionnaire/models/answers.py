from dataclasses import fields

from django.db import models

from humanlab_core.design.blocks import BlockPlan
from questionnaire.models.seats import Participant

PLANNED = [field.name for field in fields(BlockPlan)]


class Block(models.Model):
    """What a student was shown in one block, and what they answered. Null is not reached or known.

    The row is made on arrival at the block, from a `design.blocks.BlockPlan`.
    """

    class Code(models.TextChoices):
        TRUE_RULE = "true_rule", "The true rule"
        PART = "part", "Part of it"
        OTHER_RULE = "other_rule", "Another rule"
        MEMORISED = "memorised", "Memorised"
        NONE = "none", "None"

    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="blocks", db_index=False
    )
    position = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=10)
    task = models.CharField(max_length=16)
    side = models.CharField(max_length=10)
    display = models.CharField(max_length=10)
    positive_name = models.CharField(max_length=1)
    negative_name = models.CharField(max_length=1)
    examples = models.JSONField()
    sums = models.JSONField()
    questions = models.JSONField()
    recall_questions = models.JSONField(null=True)
    rounds = models.JSONField(null=True)

    sum_answers = models.JSONField(null=True)
    responses = models.JSONField(null=True)  # 1 or -1 for each question
    recall_responses = models.JSONField(null=True)
    description = models.TextField(blank=True)
    confidence = models.PositiveSmallIntegerField(null=True)

    ready_seconds = models.FloatField(null=True)
    study_seconds = models.FloatField(null=True)
    train_seconds = models.FloatField(null=True)  # all the rounds, with their feedback
    filler_seconds = models.FloatField(null=True)
    classify_seconds = models.FloatField(null=True)
    recall_seconds = models.FloatField(null=True)
    describe_seconds = models.FloatField(null=True)
    # For each question that came by itself, as the page timed it. One that it did not is null.
    response_seconds = models.JSONField(null=True)
    recall_response_seconds = models.JSONField(null=True)
    # For the rest, see steps/study_time.py.
    hidden_seconds = models.FloatField(null=True)
    study_seen_seconds = models.FloatField(null=True)
    study_hidden_seconds = models.FloatField(null=True)
    study_lost_seconds = models.FloatField(null=True)
    spoilt = models.BooleanField(default=False)

    # Which of the answers were given after the rules had been shown.
    late = models.BooleanField(default=False)
    recall_late = models.BooleanField(default=False)
    description_late = models.BooleanField(default=False)

    code = models.CharField(max_length=10, choices=Code, blank=True)
    cleared_description = models.TextField(null=True)  # noqa: DJ001  (null: not yet cleared)
    picked = models.BooleanField(default=False)  # a researcher chose the description for a slide

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "position"], name="one_block_a_position")
        ]

    @property
    def plan(self) -> BlockPlan:
        return BlockPlan(*(getattr(self, name) for name in PLANNED))

    @property
    def labels_by_name(self) -> dict[str, int]:
        return self.plan.labels_by_name


class Guess(models.Model):
    """An answer in training with feedback, stored before the example's group is shown."""

    block = models.ForeignKey(Block, models.CASCADE, related_name="guesses", db_index=False)
    round = models.PositiveSmallIntegerField()
    trial = models.PositiveSmallIntegerField()  # from 1, on through all the block's rounds
    item = models.TextField()
    label = models.SmallIntegerField()
    response = models.SmallIntegerField()
    seconds = models.FloatField(null=True)  # from seeing the example to guessing
    # From guessing to seeing the feedback. Only a script can tell, and does so in its next request.
    feedback_delay = models.FloatField(null=True)
    late = models.BooleanField(default=False)  # made after the rules had been shown

    class Meta:
        constraints = [models.UniqueConstraint(fields=["block", "trial"], name="one_guess_a_trial")]


class StepRecord(models.Model):
    """What a step stored that has no column of its own. See `humanlab_core.steps.kind.Kind`."""

    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="step_records", db_index=False
    )
    step = models.PositiveSmallIntegerField()  # an index into steps.sequence.steps
    kind = models.CharField(max_length=40)
    values = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "step"], name="one_record_a_step")
        ]
