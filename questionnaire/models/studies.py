from functools import cached_property
from typing import TYPE_CHECKING
from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone

from humanlab_core.design.spec import Spec
from humanlab_core.steps.sequence import stated_minutes
from humanlab_core.stimuli.domains import Domain
from questionnaire.codes import new_join_code

if TYPE_CHECKING:
    from questionnaire.models.seats import Participant


class ConsentText(models.Model):
    """One wording of a consent page. Never edited, since people have agreed to it."""

    text = models.TextField()
    mentions_reveal = models.BooleanField(default=False)  # texts stored by 1.0.0 do not


class Study(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        FINISHING = "finishing"  # nobody new may join; those inside carry on
        CLOSED = "closed"

    slug = models.SlugField(unique=True)
    join_code = models.CharField(max_length=10, unique=True, default=new_join_code)
    settings = models.JSONField()  # every key of the Spec, so a new default never alters a study
    revision = models.UUIDField(default=uuid4)  # new at each edit; caches are keyed on it
    consent = models.ForeignKey(ConsentText, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    words_confirmed = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    # See studies/revealing.py. The token is that of the slides' read-only address.
    revealed = models.BooleanField(default=False)
    first_revealed_at = models.DateTimeField(null=True)
    share_token = models.CharField(max_length=32, null=True, unique=True)  # noqa: DJ001

    @cached_property
    def spec(self) -> Spec:
        return Spec(**self.settings)

    @property
    def participants(self) -> "models.QuerySet[Participant]":
        """Those whom results and exports may read. `everyone` adds sittings by screen reader."""
        return self.everyone.filter(screen_reader=False)

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def minutes(self) -> int:
        return stated_minutes(self.spec)

    @property
    def join_path(self) -> str:
        return reverse("join", args=[self.join_code])

    @property
    def takes_answers(self) -> bool:
        return self.state in (self.State.OPEN, self.State.FINISHING)

    @property
    def is_closed(self) -> bool:
        return self.state == self.State.CLOSED

    @property
    def frozen(self) -> bool:
        """The design is fixed from the first join on, even if that student withdraws."""
        return self.draws.exists()


class Material(models.Model):
    """A study's own copy of a domain, so that no upgrade changes what its items mean."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="materials")
    name = models.CharField(max_length=30)
    display = models.CharField(max_length=10)
    items = models.JSONField()
    attributes = models.JSONField()  # [name, values] pairs: PostgreSQL reorders an object's keys
    columns = models.JSONField(default=list)  # the same, for the whole table of uploaded pictures
    uploaded = models.BooleanField(default=False)
    norms = models.BinaryField(default=b"")  # the uploaded file, to replace struck words from
    file_names = models.JSONField(default=dict)  # of uploaded pictures, by item
    notes = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_domain_a_name")]

    @property
    def domain(self) -> Domain:
        return Domain(
            display="picture" if self.display == "picture" else "text",
            items=tuple(self.items),
            attributes={name: tuple(values) for name, values in self.attributes},
            columns={name: tuple(cells) for name, cells in self.columns},
            file_names=self.file_names,
        )


class Picture(models.Model):
    """An uploaded picture, named by its content. In the database, so every server has it."""

    name = models.CharField(max_length=40, primary_key=True)
    content = models.BinaryField()
