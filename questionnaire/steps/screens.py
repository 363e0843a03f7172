"""What each student page shows. Reads no database, so a preview can use unsaved blocks."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from django.conf import settings
from django.utils import translation

from humanlab_core.design.screen_reader import is_for_screen_reader
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import slots
from humanlab_core.steps.kind import Context, Reading, Scene, as_shown
from humanlab_core.steps.sequence import Step, steps
from humanlab_core.steps.study import grouped_examples
from questionnaire.models import Block
from questionnaire.steps.templating import PICTURE_FOLDER, render_in
from questionnaire.studies.texts import debrief_text


@dataclass(frozen=True)
class Screen:
    """One page of one student's questionnaire."""

    spec: Spec
    seat_side: str
    index: int
    block: Block | None
    seconds_left: float = 0
    reading: Reading = field(default_factory=Reading)
    condition: str = ""
    turn: int = 0
    guess: int | None = None

    @property
    def step(self) -> Step:
        return steps(self.spec.in_condition(self.condition), self.seat_side)[self.index]

    @cached_property
    def scene(self) -> Scene:
        spec = self.spec.in_condition(self.condition)
        plan = self.block.plan if self.block else None
        return Scene(spec, plan, PICTURE_FOLDER, self.turn, self.guess)


def render_student_page(name: str, spec: Spec | None, context: Context) -> str:
    """`templates/student/NAME.jinja`, in the study's language."""
    language = spec.language if spec else translation.get_language() or settings.LANGUAGE_CODE
    known = {"step": name, "spec": spec, "screen_reader": spec and is_for_screen_reader(spec)}
    return render_in(language, f"student/{name}.jinja", known | context)


def render_screen(screen: Screen, context: Context) -> str:
    """`context` adds what depends on the person: `address`, `code`, or `preview`."""
    spec, plan, index, reading = screen.scene.spec, screen.scene.plan, screen.index, screen.reading
    timeline = steps(spec, screen.seat_side)
    step, is_last = timeline[index], index == len(timeline) - 1
    shared: Context = {
        "index": index,
        "last_index": len(timeline) - 1,
        "part": None if step.block is None else step.block + 1,
        "parts": len(slots(spec, screen.seat_side)),
        "starts_clock": not is_last and timeline[index + 1].on_the_clock,
        "typed": reading.typed,
        "errors": reading.errors,
    }
    if plan:
        shared |= {"names": list(plan.labels_by_name), "pictures": plan.display == "picture"}
    if step.on_the_clock:
        shared["milliseconds_left"] = math.ceil(screen.seconds_left * 1000)
        shared["seconds_left"] = math.ceil(screen.seconds_left)
    if is_last:
        shared |= {"debrief": debrief_text(screen.spec), "retention_days": spec.retention_days}
        shared["credit"] = spec.recruiter == "course"  # a blank form, unless `context` has theirs
    own = step.plugin.page(screen.scene, reading)
    return render_student_page(step.kind, spec, shared | own | context)


def picture_address(item: str) -> str:
    return PICTURE_FOLDER + item


def shown(display: str, items: list[str]) -> list[str]:
    return as_shown(display, items, PICTURE_FOLDER)


def example_groups(block: Block) -> list[tuple[str, list[str]]]:
    return grouped_examples(block.plan, PICTURE_FOLDER)
