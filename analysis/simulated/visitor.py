"""A simulated student at the real pages, as a browser with no scripts and no cookies."""

import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, build_opener

from django.db import connection

from analysis.simulated.page import Page
from analysis.simulated.student import Student
from humanlab_core.design.blocks import BlockPlan
from humanlab_core.design.draws import Labelled, Questions
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import after_the_blocks, seats_of_a_draw
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import oracle
from humanlab_core.loopback import is_loopback
from humanlab_core.steps.kind import Form, Scene
from humanlab_core.steps.sequence import Step, steps
from humanlab_core.steps.train import GUESS_INPUT
from questionnaire.steps import progress

TIMEOUT_SECONDS = 60


class Visitor:
    """Agrees to take part on being made."""

    def __init__(self, student: Student, spec: Spec, address: str) -> None:
        self.student, self.spec, self.address = student, spec, address
        direct = is_loopback(urlsplit(address).hostname or "")
        self.opener = build_opener(ProxyHandler({} if direct else None))
        self.studied: list[tuple[str, str]] = []
        self.clock_ends = 0.0
        self.request(None)
        self.request(self.page.hidden)
        if spec.conditions:  # no page names the condition
            self.spec = self.stored_position().spec
        # Both sides go through the same kinds of step.
        self.timeline = steps(self.spec, seats_of_a_draw(spec)[0][0])
        self.last_step = student.steps_taken(len(self.timeline) - 1)

    @property
    def token(self) -> str:
        return self.address.rpartition("/")[2]

    @property
    def steps_left(self) -> int:
        return self.last_step - int(self.page.hidden.get("step", self.last_step))

    def request(self, form: dict[str, str] | None) -> None:
        data = None if form is None else urlencode(form).encode()
        site = "/".join(self.address.split("/")[:3])  # a student's own address is a secret
        try:
            with self.opener.open(self.address, data, TIMEOUT_SECONDS) as response:
                self.address = response.url
                self.page = Page(response.read().decode(errors="replace"))
        except HTTPError as error:
            raise InputError(
                f"{site} answered {error.code} {error.reason}. Check that it is running well, "
                "with the same DATABASE_URL or HUMANLAB_DATA_DIR as this command."
            ) from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise InputError(f"{site} did not answer: {cause}. Is `humanlab serve` on?") from None
        if not self.page.hidden and self.page.step != after_the_blocks(self.spec)[-1]:
            raise InputError(f"{site} shows no step to answer. Check that the study is open there.")

    def go_until_a_clock_starts(self) -> None:
        while self.steps_left:
            step = self.timeline[int(self.page.hidden["step"])]
            self.request({**self.page.hidden, **self.filled_in(step)})
            if self.page.step in ("ready", "study"):
                self.studied = self.page.examples
            elif self.page.round == "1":
                self.studied += self.page.examples
            if self.page.step == "study" and not self.spec.finish_early:
                self.clock_ends = time.monotonic() + self.spec.study_seconds
                return

    def filled_in(self, step: Step) -> Form:
        """No page gives the right answers away, so the oracle has to ask the database."""
        if step.block is None:
            return step.plugin.simulate(Scene(self.spec), self.student)
        if self.student.learner is oracle:
            return step.plugin.simulate(self.stored_position().scene, self.student)
        block = self.block_as_seen(step.block)
        if step.kind == "train":  # its own `simulate` needs the rounds, which no page gives
            is_asked = self.page.step == "train"
            return {GUESS_INPUT: self.student.sort(block, block.questions)[0]} if is_asked else {}
        return step.plugin.simulate(Scene(self.spec, block), self.student)

    def stored_position(self) -> progress.Position:
        position = progress.locate(self.token)
        connection.close()  # it belongs to a thread that Django does not tidy up after
        return position

    def block_as_seen(self, position: int) -> BlockPlan:
        """As far as the pages tell: the examples that were studied, and what this page asks."""
        examples = self.studied
        asked = [choice for choice in self.page.choices.values() if choice.item]
        first, second = asked[0].values if asked else ("", "")
        items = [item_name(shown) for shown, _ in examples]
        labels = [1 if name == first else -1 for _, name in examples]
        questions = Questions(items=[item_name(choice.item or "") for choice in asked], labels=[])
        return BlockPlan(
            position=position,
            kind="",
            task=self.task_with(items + questions["items"]),
            side="",
            display="",
            positive_name=first,
            negative_name=second,
            examples=Labelled(items=items, labels=labels),
            sums=[list(terms) for terms in self.page.sums],
            questions=questions,
            recall_questions=questions,
        )

    def task_with(self, items: list[str]) -> str:
        """Any task in the items' domain, which is all that a learner takes from a task."""
        domain_of = self.student.materials.domain_of
        return next(
            task
            for task in self.spec.used_tasks
            if all(item in domain_of(task).index for item in items)
        )


def item_name(shown: str) -> str:
    """A picture is shown by its address, which ends in its name."""
    return shown.rpartition("/")[2]
