"""Questions on the instructions: the [[checks]] tables of a study file."""

from dataclasses import dataclass
from typing import Annotated

from humanlab_core.design.setting import Setting
from humanlab_core.design.value_checks import Lines, Text, TomlTable
from humanlab_core.errors import InputError

MAX_CHECKS = 6
CHOICE = Text(200, required=True)


@dataclass(frozen=True, kw_only=True)
class InstructionCheck:
    # fmt: off
    text: Annotated[str, Setting(Text(500, required=True), "Question")]
    choices: Annotated[list[str], Setting(Lines(CHOICE, 2, 6), "Choices, one to a line")]
    answer: Annotated[str, Setting(CHOICE, "The right choice")]
    explanation: Annotated[str, Setting(
        Text(1000, required=True), "Shown after a wrong answer"
    )]
    condition: Annotated[str, Setting(Text(30), "Only in the condition")] = ""
    # fmt: on

    def __post_init__(self) -> None:
        if not any(map(self.is_right, self.choices)):
            raise InputError(f"“{self.answer}” is not among the choices. Copy the right one.")

    def is_right(self, choice: str) -> bool:
        return choice.casefold() == self.answer.casefold()


CHECK = TomlTable(InstructionCheck, "Write each check as a [[checks]] table.")
