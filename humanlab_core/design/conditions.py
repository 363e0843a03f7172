"""An experiment's conditions: the [[conditions]] tables of a study file.

A condition changes how a block is sat, never what is in it, so all conditions have the same cells.
"""

from dataclasses import dataclass
from typing import Annotated, Any
from unicodedata import normalize

from humanlab_core.design.setting import Setting
from humanlab_core.design.value_checks import Flag, Name, OneOf, Text, TomlTable, Whole
from humanlab_core.phrases import counted, listed

MAX_CONDITIONS = 6
# It starts with a letter or a digit, so no spreadsheet takes it for a formula.
CONDITION_NAME = Name(
    r"[^\W_][\w ./%+-]{0,29}",
    lambda name: " ".join(normalize("NFC", name).split()),
    "Name a condition with up to 30 letters, digits or spaces",
)

# What a study may set, and each of its conditions too.
STUDY_SECONDS = Whole(1, 3600)
SUMS = Whole(0, 50)
DISPLAY = OneOf({"together": "All on one page", "one_by_one": "One at a time"})
INSTRUCTIONS = Text(5000, lines=3)
TRAINING = OneOf({"together": "All together, on the clock", "feedback": "Singly, with feedback"})
ROUNDS = Whole(1, 20)
EXAMPLE_ORDER = OneOf({"shuffled": "Interleaved", "blocked": "Blocked by group"})
# These keys say nothing unless training is with feedback, and so otherwise keep these values.
WITHOUT_FEEDBACK: dict[str, Any] = {"rounds": 1, "example_order": "shuffled"}


@dataclass(frozen=True, kw_only=True)
class Condition:
    """Each key but `name` replaces the study's own."""

    name: Annotated[str, Setting(CONDITION_NAME, "Name")]
    study_seconds: Annotated[int | None, Setting(STUDY_SECONDS, "Seconds to study")] = None
    finish_early: Annotated[bool | None, Setting(Flag(), "May go on early")] = None
    filler_questions: Annotated[int | None, Setting(SUMS, "Sums")] = None
    question_display: Annotated[str | None, Setting(DISPLAY, "Questions come")] = None
    training: Annotated[str | None, Setting(TRAINING, "Examples come")] = None
    rounds: Annotated[int | None, Setting(ROUNDS, "Rounds of feedback")] = None
    example_order: Annotated[str | None, Setting(EXAMPLE_ORDER, "Order in a round")] = None
    instructions: Annotated[
        str,
        Setting(INSTRUCTIONS, "Its instructions", "What you type here replaces the study’s own."),
    ] = ""


CONDITION = TomlTable(Condition, "Write each condition as a [[conditions]] table.")


def changes_of(condition: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in condition.items() if key != "name" and value != ""}


def in_words(settings: dict[str, Any]) -> str:
    """Those of a condition's settings that are given.

    >>> in_words({"study_seconds": 30, "filler_questions": 0})
    '30 s to study and no sums'
    >>> in_words({"training": "together", "rounds": 1})
    'the examples all together'
    """
    phrases = []
    for key, value in settings.items():
        if key in UNUSED_IN.get(settings.get("training", ""), ()):
            continue
        match key:
            case "training":
                phrases.append(TRAINING_IN_WORDS[value])
            case "rounds":
                phrases.append(counted(value, "round"))
            case "example_order":
                phrases.append(ORDER_IN_WORDS[value])
            case "study_seconds":
                phrases.append(f"{value} s to study")
            case "finish_early":
                phrases.append("the choice to go on early" if value else "no going on early")
            case "filler_questions":
                phrases.append(counted(value, "sum") if value else "no sums")
            case "question_display":
                phrases.append(f"questions {DISPLAY_IN_WORDS[value]}")
            case "checks":
                asked = listed(f"“{check['text']}”" for check in value)
                phrases.append(f"the check {asked}" if value else "no check of understanding")
            case "instructions":
                quoted = f"the instruction “{' '.join(value.split())}”"
                phrases.append(quoted if value else "no added instruction")
    return listed(phrases) or "the same settings as the others"


DISPLAY_IN_WORDS = {"together": "all on one page", "one_by_one": "one at a time"}
TRAINING_IN_WORDS = {"together": "the examples all together", "feedback": "training with feedback"}
ORDER_IN_WORDS = {
    "shuffled": "the two groups’ examples mixed",
    "blocked": "one group’s examples before the other’s",
}
UNUSED_IN = {"together": tuple(WITHOUT_FEEDBACK), "feedback": ("study_seconds", "finish_early")}
