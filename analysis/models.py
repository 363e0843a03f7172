"""Machines saved from a replay, the psychic game, and what is kept in order to compare studies."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from questionnaire.models import Block, Study


class Machine(models.Model):
    """A learner that `humanlab replay --save` has run. The server only reads its answers."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="machines", db_index=False)
    name = models.CharField(max_length=40)
    learner = models.TextField()
    settings = models.JSONField()  # empty, except for a language model

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_machine_a_name")]


class MachineBlock(models.Model):
    """A machine's answers in one student's block. They are erased with that block."""

    machine = models.ForeignKey(Machine, models.CASCADE, related_name="blocks", db_index=False)
    block = models.ForeignKey(Block, models.CASCADE, related_name="+")
    responses = models.JSONField()  # 1, -1, or 0 for none: for each probe, and then any recall
    chances = models.JSONField(null=True)  # of answering 1, likewise, if the machine gives them
    # A line of JSON for each prompt and raw reply. A JSON column would refuse some characters.
    exchanges = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["machine", "block"], name="one_replay_a_block")
        ]


class LastComparison(models.Model):
    """The table that the Machines page shows at once. It holds only means over the class."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(max_length=16)  # of the answers that it rests on
    rows = models.JSONField()
    notes = models.JSONField()


class Game(models.Model):
    class Phase(models.TextChoices):
        FIRST_GUESSING = "first_guessing", "Guessing"
        FIRST_REVEALED = "first_revealed", "Revealed"
        SECOND_GUESSING = "second_guessing", "Second round"
        SECOND_REVEALED = "second_revealed", "Over"

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="games")
    join_code = models.CharField(max_length=10, unique=True)
    language = models.CharField(max_length=10)
    phase = models.CharField(max_length=20, choices=Phase, default=Phase.FIRST_GUESSING)
    # Both rounds' hidden bits, as 0s and 1s, are drawn before anyone can guess.
    first_bits = models.CharField(max_length=32)
    second_bits = models.CharField(max_length=32)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def bits(self) -> int:
        return len(self.first_bits)

    @property
    def join_path(self) -> str:
        return reverse("join_game", args=[self.join_code])


class Player(models.Model):
    """A secret address and their guesses: no name, and no time."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="players", db_index=False)
    token = models.CharField(max_length=32)
    first_guess = models.CharField(max_length=32)
    first_score = models.PositiveSmallIntegerField()
    winner = models.BooleanField(default=False)  # set at the first reveal
    second_guess = models.CharField(max_length=32, blank=True)
    second_score = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "token"], name="one_player_a_token")]

    @property
    def path(self) -> str:
        return reverse("player", args=[self.game.join_code, self.token])


class TaughtClass(models.Model):
    """Studies that Teach it again made from one another share a `course`."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="taught")
    course = models.UUIDField(db_index=True)


class UploadedExport(models.Model):
    """A colleague's export, cut down by `humanlab_core.readers.slim_exports`."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="uploads")
    file_name = models.CharField(max_length=100)
    checksum = models.CharField(max_length=64)  # of the file as it was sent
    content = models.BinaryField()
    students = models.PositiveIntegerField()
    simulated = models.BooleanField()
    has_design = models.BooleanField()  # a plain table has none
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "checksum"], name="one_upload")]


class Comparison(models.Model):
    """A saved choice of studies and uploads. It holds no answers, and grants no access."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="comparisons")
    title = models.CharField(max_length=100)
    by = models.CharField(max_length=10)
    first = models.TextField(blank=True)  # the name of the group that the others are set against
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "title"], name="one_comparison")]


class ComparisonSource(models.Model):
    """A study or an upload. It has neither once that is deleted, so that the page can say so."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="sources")
    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="+")
    upload = models.ForeignKey(UploadedExport, models.SET_NULL, null=True, related_name="+")
