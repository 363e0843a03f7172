"""New study asks for students and minutes, and the design's fields follow the planner's proposal.

A field that she has edited follows no more. The planner is imported on first use, to keep scipy
off the server's start-up.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from django.http import QueryDict

from humanlab_core.design.spec import PRESETS, Spec
from humanlab_core.errors import InputError
from questionnaire.builder import defaults, inputs
from questionnaire.builder.design_form import DESIGN_KEYS
from questionnaire.builder.form import StudyForm

if TYPE_CHECKING:
    from humanlab_core.planner.proposals import Proposal

LABELS = {"expected_students": "How many students?", "minutes": "How many minutes?"}
FOLLOWING_KEYS = [key for key in DESIGN_KEYS if key not in ("preset", "expected_students")]


@dataclass(frozen=True)
class Asked:
    students: int
    minutes: int

    @classmethod
    def read(cls, students: str, minutes: str) -> Self | None:
        if problem_with("expected_students", students) or problem_with("minutes", minutes):
            return None
        return cls(int(students), int(minutes))

    @property
    def as_text(self) -> str:
        return f"{self.students} {self.minutes}"

    @property
    def proposal(self) -> "Proposal":
        from humanlab_core.planner.proposals import propose

        return propose(self.students, self.minutes)

    def design(self, preset: str) -> Spec:
        """Only the first preset is fitted to the class. The others are taken as they stand."""
        if preset != defaults.FIRST_PRESET:
            return defaults.blank(preset)
        return replace(self.proposal.spec, slug="", title="", seed=defaults.BLANK.seed)

    def is_met_by(self, spec: Spec) -> bool:
        proposed = replace(self.proposal.spec, language=spec.language)
        keys = [*DESIGN_KEYS, "conditions"]
        return all(getattr(spec, key) == getattr(proposed, key) for key in keys)


AT_FIRST = Asked(defaults.blank(defaults.FIRST_PRESET).expected_students, minutes=22)


def problem_with(key: str, typed: Any) -> str:
    from humanlab_core.planner.proposals import LIMITS

    if not (text := str(typed).strip()):
        return "Fill this in."
    try:
        LIMITS[key.removeprefix("expected_")](inputs.as_whole(text))
    except InputError as error:
        return str(error)
    return ""


def follow(typed: QueryDict) -> Asked | None:
    """Bring the unedited fields up to date. Gives what was asked, unless it cannot be read."""
    students, _, minutes = typed.get("proposed_for", "").partition(" ")
    before = Asked.read(students, minutes) or AT_FIRST
    asked = Asked.read(typed.get("expected_students", ""), typed.get("minutes", ""))
    chosen, shown = typed.get("preset", ""), typed.get("shown_preset", "")
    if chosen in PRESETS and shown in PRESETS:
        old, new = before.design(shown), (asked or before).design(chosen)
        changed = [key for key in FOLLOWING_KEYS if getattr(old, key) != getattr(new, key)]
        defaults.follow(typed, {key: getattr(new, key) for key in changed}, old)
        typed["shown_preset"], typed["proposed_for"] = chosen, (asked or before).as_text
    return asked


class ProposingForm(StudyForm):
    minutes = inputs.Whole(LABELS["minutes"], "For answering: 22 in a lesson of 60.")
    # What the design's fields were proposed for, to tell an edit from an earlier proposal.
    proposed_for = inputs.Hidden()

    asked: Asked | None = AT_FIRST
    is_held_back = False
    was_shown = True

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options, loaded=AT_FIRST.design(defaults.FIRST_PRESET))
        self.initial = {
            **self.initial,
            "minutes": AT_FIRST.minutes,
            "proposed_for": AT_FIRST.as_text,
        }
        self.sections["minutes"] = "estimate"
        self.order_fields(["title", *LABELS])
        self["expected_students"].label = LABELS["expected_students"]
        self["expected_students"].help_text = "A guess, not a limit."

    def follow(self, typed: QueryDict) -> None:
        shown = typed.get("proposed_for")
        self.asked = follow(typed)
        self.was_shown = typed.get("proposed_for") == shown

    def clean(self) -> None:
        for key in LABELS:
            if problem := problem_with(key, self.data.get(key, "")):
                self.add_error(key, problem)
        super().clean()

    def is_to_be_shown(self) -> bool:
        """She asked to see the design, or has not yet read that it falls short of her numbers."""
        if "propose" in self.data:
            return True
        is_proposed = self.data.get("preset") == defaults.FIRST_PRESET
        if self.asked and is_proposed and not self.was_shown:
            self.is_held_back = bool(self.asked.proposal.shortfall)
        return self.is_held_back
