"""The one check before a study opens. `editing.set_state` makes it, whoever asks and from where."""

from collections.abc import Collection, Iterator
from itertools import combinations

from django.utils import timezone

from humanlab_core.design.spec import Spec
from humanlab_core.design.spec_parsing import SpecError, recruiter_by_address
from humanlab_core.errors import InputError
from humanlab_core.phrases import counted
from questionnaire.models import Study
from questionnaire.seating.recruiters import RECRUITERS

FEWEST_DAYS_FOR_CREDIT = 14


class UnreadWords(InputError):
    """A study's own words must be confirmed. The page for that shows the notes on their file."""


class UnseenWarnings(InputError):
    """The study may open in spite of its warnings, but only once they have been seen."""


class StillRevealed(InputError):
    """Nobody may join while the rules are on show."""


class WrongRecruiter(InputError):
    """The study would keep no ids, so nobody could be paid."""


class PastClosingTime(SpecError):
    """The study would close again at once."""


def check(study: Study, seen: Collection[str]) -> None:
    if study.revealed:
        raise StillRevealed("Nobody can join while the results are shown. Hide them first.")
    check_closing_time(study.spec)
    if problem := wrong_recruiter(study):
        raise WrongRecruiter(problem)
    if not study.words_confirmed and not study.spec.rehearsal:
        raise UnreadWords("Read and confirm the study’s words before you open it.")
    if unseen := [warning for warning in warnings(study) if warning not in seen]:
        raise UnseenWarnings("\n".join(unseen))


def is_past_closing(spec: Spec) -> bool:
    return spec.closing_time is not None and spec.closing_time <= timezone.now()


def check_closing_time(spec: Spec) -> None:
    if is_past_closing(spec):
        problem = "The closing time has passed. Choose a later one, or none."
        raise PastClosingTime({"closes_at": problem})


def wrong_recruiter(study: Study) -> str:
    """`parse_spec` lets no such design through, but one may have been stored by release 1.1.0."""
    owner = recruiter_by_address(study.spec)
    if study.frozen or owner in ("none", study.spec.recruiter):
        return ""
    name = RECRUITERS[owner].name
    return f"Not open yet: the completion address is {name}’s. Choose that recruiter, and save."


def warnings(study: Study) -> list[str]:
    """Each is one line, so that a form sends it back unchanged when it has been seen."""
    return [*mistakes(study), *class_too_small(study)]


def class_too_small(study: Study) -> list[str]:
    """Once students have joined the design is fixed, and the warning would only hold them up."""
    from humanlab_core.planner.questions import answered, what_it_can_tell  # scipy is slow to load

    students = study.spec.expected_students
    if study.frozen or answered(study.spec, students):
        return []
    cure = "Correct the number of students, or let New study propose a design."
    return [f"{what_it_can_tell(study.spec, students)} {cure}"]


def mistakes(study: Study) -> list[str]:
    of_pictures = study.materials.filter(name="pictures").values_list("notes", flat=True)
    found = [*loose_ends(study.spec), *(note for notes in of_pictures for note in notes)]
    if study.first_revealed_at:
        found.append(
            "This study’s rules have been shown, so every new answer is left out of the results. "
            "For another class, press Teach it again."
        )
    return [" ".join(warning.split()) for warning in found]


def loose_ends(spec: Spec) -> Iterator[str]:
    """Settings that are valid, but seldom meant."""
    for rule in spec.rules:
        if rule["name"] not in spec.tasks:
            yield f"Your rule {rule['name']} is not among the tasks, so nobody will meet it."
    used = {task.domain for task in spec.used_tasks.values()}
    if spec.words and "words" not in used:
        yield "No task uses your words. Add a task on words."
    if spec.pictures and "pictures" not in used:
        yield "No task uses your pictures. Define a rule on them, and list it among the tasks."
    yield from confounds(spec)
    if spec.result_at_end:
        yield "Each student sees the rules on finishing, and may pass them on to later students."
    if spec.recruiter == "course" and spec.retention_days < FEWEST_DAYS_FOR_CREDIT:
        yield (
            f"A student number is removed after {counted(spec.retention_days, 'day')}, perhaps "
            "before you download the list for credit. Keep codes and ids for longer."
        )
    if spec.recruiter in RECRUITERS and not spec.completion_url:
        yield (
            f"There is no completion address, so {RECRUITERS[spec.recruiter].name} will not "
            "learn who has finished."
        )


def confounds(spec: Spec) -> Iterator[str]:
    """What would make a contrast of conditions mean something else than she thinks."""
    specs = spec.by_condition
    for first, second in combinations(specs, 2):
        if specs[first] == specs[second]:
            yield f"The conditions “{first}” and “{second}” are the same but for their names."
    if any(not check.get("condition") for check in spec.checks):
        for name in without_the_instructions(spec):
            yield (
                f"Students in “{name}” read its instructions in place of the study’s, but get the "
                "same checks. Add the study’s text to its own, or give each check a condition."
            )
    if spec.min_filler_accuracy and len({sat.filler_questions for sat in specs.values()}) > 1:
        yield (
            "The conditions have different numbers of sums, so the share to get right will "
            "exclude more students from some than from others, and bias the contrast. Set it to 0."
        )


def without_the_instructions(spec: Spec) -> list[str]:
    """The conditions whose own instructions leave out the study's."""
    specs = spec.by_condition
    return [name for name in specs if spec.instructions not in specs[name].instructions]
