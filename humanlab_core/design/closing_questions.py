"""Questions at the end: a study file's [[questions]] tables, and the ready-made ones."""

from dataclasses import dataclass, field
from typing import Annotated

from humanlab_core.design.instruction_checks import CHOICE
from humanlab_core.design.setting import Setting
from humanlab_core.design.value_checks import Lines, Name, Number, OneOf, Text, TomlTable
from humanlab_core.errors import InputError

MAX_QUESTIONS = 20
LARGEST_NUMBER = 1e15
QUESTION_NAME = Name(
    r"[a-z][a-z0-9_]{0,29}",
    lambda name: name.lower().replace(" ", "_"),
    "Name a question with up to 30 letters (a to z), digits or underscores",
)
KINDS = {"number": "A number", "choice": "A choice", "text": "A text"}
BOUND = Number(-LARGEST_NUMBER, LARGEST_NUMBER)


@dataclass(frozen=True, kw_only=True)
class ClosingQuestion:
    # fmt: off
    name: Annotated[str, Setting(QUESTION_NAME, "Name in the export")]
    text: Annotated[str, Setting(Text(500, required=True), "Question")]
    kind: Annotated[str, Setting(OneOf(KINDS), "Answer")]
    choices: Annotated[list[str], Setting(
        Lines(CHOICE, 0, 30), "Choices, one to a line"
    )] = field(default_factory=list)
    low: Annotated[float | None, Setting(BOUND, "Lowest number")] = None
    high: Annotated[float | None, Setting(BOUND, "Highest number")] = None
    # fmt: on

    def __post_init__(self) -> None:
        if self.kind == "choice" and len(self.choices) < 2:
            raise InputError(f"Give {self.name} at least two `choices`.")
        if self.kind != "choice" and self.choices:
            raise InputError(f"{self.name} has `choices`, so its `kind` must be choice.")
        if self.kind != "number" and (self.low, self.high) != (None, None):
            raise InputError(f"{self.name} has `low` or `high`, so its `kind` must be number.")
        if self.low is not None and self.high is not None and self.low > self.high:
            raise InputError(f"In {self.name}, `low` is above `high`. Swap them.")


QUESTION = TomlTable(ClosingQuestion, "Write each question as a [[questions]] table.")


def gettext_noop(text: str) -> str:
    """Marks a text for the catalogues. The page translates it, and the English is stored."""
    return text


# Each is asked if the study sets ask_NAME.
READY_MADE = (
    ClosingQuestion(
        name="age", text=gettext_noop("How old are you?"), kind="number", low=5, high=120
    ),
    ClosingQuestion(
        name="gender",
        text=gettext_noop("What is your gender?"),
        kind="choice",
        choices=[
            gettext_noop("Woman"),
            gettext_noop("Man"),
            gettext_noop("Non-binary"),
            gettext_noop("Another gender"),
        ],
    ),
    ClosingQuestion(
        name="first_language", text=gettext_noop("What is your first language?"), kind="text"
    ),
    ClosingQuestion(
        name="done_before",
        text=gettext_noop("Have you taken part in this study, or one like it, before?"),
        kind="choice",
        choices=[gettext_noop("Yes"), gettext_noop("No"), gettext_noop("I am not sure")],
    ),
)
