"""From what a researcher typed to a `Spec`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from humanlab_core.design.conditions import WITHOUT_FEEDBACK
from humanlab_core.design.spec import SETTINGS, Spec
from humanlab_core.design.training import MOST_GUESSES, most_guesses
from humanlab_core.design.value_checks import Check, SpecError, TomlTable
from humanlab_core.errors import InputError

__all__ = ["CHECKS", "SpecError", "checked", "parse_spec", "study_design"]

STUDY = TomlTable(Spec, "Give the study as keys and their values.")
CHECKS = {key: setting.check for key, setting in SETTINGS.items()}

MOST_PARTS = 13  # each names its two groups with new letters
RECRUITERS_ADDRESSES = {
    "prolific": re.compile(r"//([\w-]+\.)*prolific\.(com|co|ac)/|/submissions/complete\b", re.I),
    "sona": re.compile(r"=XXXX|(?i:/webstudy_credit\.aspx)"),
}


def parse_spec(values: Mapping[str, Any]) -> Spec:
    """Check every key, and fill in the rest from the preset. Raises `SpecError`."""
    spec = Spec.from_preset(**STUDY(values))
    if spec.recruiter == "none":
        spec = replace(spec, recruiter=recruiter_by_address(spec))
    if problems := dict(conflicts(spec)):
        raise SpecError(problems)
    return spec


def recruiter_by_address(spec: Spec) -> str:
    """Whose the completion address is, or "none" for any other, such as that of a survey."""
    patterns = RECRUITERS_ADDRESSES.items()
    return next((name for name, of in patterns if of.search(spec.completion_url)), "none")


def study_design(**keys: Any) -> Spec:
    """A design from the keys of a study file, checked as the file's are. None is required."""
    return parse_spec({"slug": "plan", "title": "Plan"} | keys)


def checked(
    values: Mapping[str, Any], known: Mapping[str, Check], *, required: Collection[str] = ()
) -> dict[str, Any]:
    """A function's or a command's arguments, each put to the check of its name."""
    clean, problems = {}, {key: "This is required." for key in required if key not in values}
    for key, value in values.items():
        try:
            clean[key] = known[key](value)
        except InputError as error:
            problems[key] = str(error)
    if problems:
        raise SpecError(problems)
    return clean


def conflicts(spec: Spec) -> Iterator[tuple[str, str]]:
    """What is wrong between keys that are each valid alone."""
    for key, kind in (("tasks", "stability"), ("rademacher", "rademacher")):
        fitting = [name for name, task in spec.known_tasks.items() if task.kind == kind]
        for name in getattr(spec, key):
            if name not in fitting:
                yield key, f"{name} is not a {kind} task. Choose from {', '.join(fitting)}."
    if not spec.tasks and not spec.rademacher:
        yield "tasks", "The study has no task. List at least one."
    if len({rule["name"] for rule in spec.rules}) < len(spec.rules):
        yield "rules", "Two rules have the same name. Give each its own."
    if spec.one_student_a_draw and spec.students_per_side != 1:
        yield "students_per_side", "In the pilot design one student sits both sides. Use 1."
    if spec.one_student_a_draw and spec.rademacher_blocks != 1:
        yield "rademacher_blocks", "The pilot design has one for each side. Use 1."
    if len(spec.tasks) + spec.rademacher_blocks * spec.several_random_blocks > MOST_PARTS:
        yield "rademacher_blocks", f"A study has at most {MOST_PARTS} parts in all. Use fewer."
    if len(spec.conditions) == 1:
        yield "conditions", "One condition compares nothing. Add a second, or remove it."
    if len({name.casefold() for name in spec.condition_names}) < len(spec.conditions):
        yield "conditions", "Two conditions have the same name. Give each its own."
    for check in spec.checks:
        if (name := check.get("condition")) and name not in spec.condition_names:
            yield (
                "checks",
                f"A check is for the condition “{name}”, which the study lacks.",
            )
    for name, count in Counter(question.name for question in spec.closing_questions).items():
        if count > 1:
            yield "questions", f"Two questions are called {name}. Give yours another name."
    yield from conflicts_in_training(spec)
    has_sums = any(sat.filler_questions for sat in spec.by_condition.values())
    if spec.min_filler_accuracy and not has_sums:
        yield "min_filler_accuracy", "There are no sums to get right. Use 0, or add sums."
    if spec.struck_words and not spec.words:
        yield "struck_words", "Only your own words can be struck. Set `words`, or remove this key."
    if recruiter_by_address(spec) not in ("none", spec.recruiter):
        yield "completion_url", "This is another recruiter's address. Change it, or the recruiter."
    elif spec.recruiter == "sona" and spec.completion_url and "XXXX" not in spec.completion_url:
        yield "completion_url", "Paste SONA's client-side address, which ends survey_code=XXXX."


def conflicts_in_training(spec: Spec) -> Iterator[tuple[str, str]]:
    cure = 'Have the examples come with feedback (training = "feedback"), or use {}.'
    for key, usual in WITHOUT_FEEDBACK.items():
        if getattr(spec, key) != usual and not spec.ever_gives_feedback:
            yield key, f"This counts only in training with feedback. {cure.format(usual)}"
        for condition in spec.conditions:
            name, sat = condition["name"], spec.in_condition(condition["name"])
            if condition.get(key, usual) != usual and not sat.gives_feedback:
                yield "conditions", f"“{name}” sets `{key}` with no feedback. {cure.format(usual)}"
    if (guesses := max(map(most_guesses, spec.by_condition.values()))) > MOST_GUESSES:
        at_fault = "rounds" if spec.rounds > 1 else "sizes"
        yield (
            "conditions" if any("rounds" in each for each in spec.conditions) else at_fault,
            f"A student would make {guesses:,} guesses, and the most is {MOST_GUESSES:,}. "
            "Use fewer rounds or tasks, or smaller sizes.",
        )
