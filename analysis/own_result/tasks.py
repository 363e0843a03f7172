"""A student's result in each of their tasks, beside their partner's answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from analysis.own_result.class_scores import class_scores
from analysis.own_result.learning import Guessed, guesses_by_task
from analysis.own_result.pair import Answered, blocks_of_pair
from humanlab_core.design.draws import kinds_by_task
from humanlab_core.design.materials import shuffled_rules
from humanlab_core.stats.standing import Standing
from questionnaire.models import Participant
from questionnaire.seating.screen_reader import materials_for
from questionnaire.studies.rule_wording import TRANSLATED


class Pile(NamedTuple):
    """Items under a group's name and perhaps the other's, each with whether it was sorted right.

    That is None for a probe with no true label.
    """

    group: str
    other_group: str
    items: list[tuple[str, bool | None]]


class BesidePartner(NamedTuple):
    """Two sittings of one draw. It holds none of the partner's words, and not who they are."""

    asked: int
    differing: int
    piles: list[Pile]  # by the student's own answer
    extra_example: str
    extra_group: str
    had_extra: bool


@dataclass(frozen=True)
class TaskResult:
    name: str
    heading: str
    display: str
    rule: list[tuple[str, str]]  # each group's name and what it held; empty for coin flips
    descriptions: list[str]
    right: int
    asked: int
    by_bigger_group: int  # how many would be right, always picking each block's commoner label
    studied: list[bool]  # whether each studied probe was right; they are not in `right`
    guesses: list[Guessed]  # in training with feedback
    late: bool
    spoilt: bool
    parts: list[list[Pile]]  # for each block, by true group
    unlabelled: list[Pile]  # the probes with no true label, by the student's answer
    class_percent: int | None
    standing: Standing | None  # only if all of their answers count
    comparison: BesidePartner | None

    @property
    def percent(self) -> int:
        return round(100 * self.right / self.asked)


def results_of(student: Participant) -> list[TaskResult]:
    """In the active language, for the tasks that the student has answered, in their order."""
    study, materials = student.study, materials_for(student)
    # With no clock, her score and the class's do not compare.
    scores, results = {} if student.screen_reader else class_scores(study), []
    own, partners = blocks_of_pair(student)
    guesses = guesses_by_task(student)
    shuffled = any(shuffled_rules(study.spec, task) for task in study.spec.tasks)
    kinds = kinds_by_task(student.seat.draw.samples) if shuffled else {}
    for task, whole in own.items():
        blocks = [block.probes() for block in whole]
        marks = [right for block in blocks for _, right in marked(block) if right is not None]
        first, sides = blocks[0], TRANSLATED.sides(materials, task, kinds.get(task)) or ()
        # In the pilot design a student is their own partner.
        other = blocks[1] if len(blocks) > 1 else partners.get(task)
        late, spoilt = any(b.late for b in blocks), any(b.spoilt for b in blocks)
        class_percent = standing = None
        if marks and (of_class := scores.get(task)):
            class_percent = round(100 * of_class.share)
            if not (late or spoilt or student.excluded):
                standing = of_class.standing(student.pk, sum(marks) / len(marks))
        result = TaskResult(
            name=task,
            heading=TRANSLATED.title(materials.tasks[task]),
            display=first.display,
            rule=sorted(zip((first.positive_name, first.negative_name), sides, strict=False)),
            descriptions=[block.description for block in blocks if block.description],
            right=sum(marks),
            asked=len(marks),
            by_bigger_group=sum(max(map(b.questions["labels"].count, (1, -1))) for b in blocks),
            studied=[bool(right) for block in whole for _, right in marked(block.studied())],
            guesses=guesses.get(task, []),
            late=late,
            spoilt=spoilt,
            parts=[piles(block, block.questions["labels"]) for block in blocks],
            unlabelled=unlabelled(blocks[-1]),
            class_percent=class_percent,
            standing=standing,
            comparison=compare(first, other.probes()) if sides and other else None,
        )
        results.append(result)
    return results


class Score(NamedTuple):
    right: int
    asked: int

    @property
    def percent(self) -> int:
        return round(100 * self.right / self.asked)


def new_and_studied(results: Sequence[TaskResult]) -> dict[str, Score]:
    """A student's two scores, over all the rules that asked her studied examples. Empty if none."""
    rules = [task for task in results if task.studied]
    new = Score(sum(task.right for task in rules), sum(task.asked for task in rules))
    studied = [right for task in rules for right in task.studied]
    return {"new": new, "studied": Score(sum(studied), len(studied))} if rules else {}


def marked(block: Answered) -> list[tuple[str, bool | None]]:
    answers = zip(block.questions["items"], block.questions["labels"], block.responses, strict=True)
    return [(item, label == response if label else None) for item, label, response in answers]


def unlabelled(block: Answered) -> list[Pile]:
    if all(block.questions["labels"]):
        return []
    answers = zip(block.questions["labels"], block.responses, strict=True)
    return piles(block, [0 if label else response for label, response in answers])


def piles(block: Answered, signs: list[int]) -> list[Pile]:
    """Each question goes to the group of its sign, or with 0 to neither."""
    names = {1: block.positive_name, -1: block.negative_name}
    signed = list(zip(marked(block), signs, strict=True))
    both = (
        Pile(name, names[-sign], [item for item, own in signed if own == sign])
        for sign, name in names.items()
    )
    return sorted(pile for pile in both if pile.items)


def compare(own: Answered, other: Answered) -> BesidePartner:
    """Both sides of a draw are asked the same questions, in the same order."""
    pairs = zip(own.responses, other.responses, strict=True)
    differing = [mine if mine != theirs else 0 for mine, theirs in pairs]
    full, reduced = (own, other) if own.side == "full" else (other, own)
    item, label = next(iter(examples_in(full) - examples_in(reduced)))
    return BesidePartner(
        asked=len(own.responses),
        differing=sum(map(abs, differing)),
        piles=piles(own, differing),
        extra_example=item,
        extra_group=own.positive_name if label == 1 else own.negative_name,
        had_extra=full is own,
    )


def examples_in(block: Answered) -> Counter[tuple[str, int]]:
    return Counter(zip(block.examples["items"], block.examples["labels"], strict=True))
