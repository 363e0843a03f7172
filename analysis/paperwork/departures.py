"""Each way in which a study differs from Vahdat et al. (2015), or fills a gap that they leave."""

from collections.abc import Iterator
from itertools import chain

from humanlab_core.design.random_labels import several_blocks
from humanlab_core.design.spec import Spec
from humanlab_core.phrases import counted, listed
from questionnaire.steps.study_time import LEAST_SHARE_SEEN, TOLERATED_SECONDS, TOLERATED_SHARE

PAPER = Spec(slug="paper", title="The paper")


def departures(spec: Spec) -> dict[str, list[str]]:
    """Sentences, under the part of the method that they belong to."""
    parts = {
        "Participants": in_participants,
        "Materials": in_materials,
        "Design": in_design,
        "Procedure": in_each_procedure,
        "Analysis": in_analysis,
    }
    return {part: found for part, find in parts.items() if (found := list(find(spec)))}


def in_participants(spec: Spec) -> Iterator[str]:
    if spec.rehearsal:
        yield "The participants were simulated, not people."
    if spec.recruiter == "prolific":
        yield "Participants were recruited on Prolific; the paper’s were undergraduates."
    if not spec.one_student_a_draw:
        yield (
            f"A seat was offered to a newcomer after {counted(spec.abandon_minutes, 'minute')} "
            "of silence. The answers of those who left were kept."
        )


def in_materials(spec: Spec) -> Iterator[str]:
    domains = {task.domain for task in spec.used_tasks.values()}
    if spec.language != "it":
        yield "The study was not in Italian, the language of the paper’s words."
    if spec.language != "en":
        yield "The standard text of the participants’ pages was model-translated from English."
    if "shapes" in domains:
        yield (
            "The shapes were humanlab’s own family of solids, from spiky to smooth, since the "
            "paper’s pictures are not available."
        )
    if "words" in domains and spec.words:
        yield "The words came from the study’s own file of norms, not from the Wisconsin norms."
        if spec.struck_words:
            yield f"The researchers struck out {counted(len(spec.struck_words), 'word')}."
    elif "words" in domains:
        yield (
            "The words were model-selected from the VADER lexicon (Hutto and Gilbert, 2014), with "
            "length unrelated to valence, in place of the Wisconsin norms."
        )
        if spec.language != "en":
            yield "The words were model-translated, and carry the ratings of the English words."
    for domain in sorted(domains - {"shapes", "words"}):
        yield f"The study added {domain} as a domain."
    if spec.shuffle_features and any(task.shj_type for task in spec.used_tasks.values()):
        yield "Which features a rule on the figures used was chosen at random for each draw."
    if own := [rule["name"] for rule in spec.rules if rule["name"] in spec.tasks]:
        yield f"The study added rules of its own: {listed(own)}."


def in_design(spec: Spec) -> Iterator[str]:
    if spec.conditions:
        yield f"Draws went at random to {len(spec.conditions)} conditions; the paper has one."
    if spec.one_student_a_draw:
        yield (
            "One participant sat both sides of a draw. The authors gave up this design because "
            "people recognised the probe, which makes them seem more stable."
        )
    if sorted(spec.sizes) != PAPER.sizes:
        yield f"The sample size was {listed(spec.sizes, 'or')}, not {listed(PAPER.sizes, 'or')}."
    if len(spec.sizes) > 1:
        yield (
            "Draws took the sizes in shuffled rounds, which keeps the cells even; the paper chose "
            "each size at random."
        )
    if spec.tasks != PAPER.tasks:
        yield (
            f"With a rule, the study had {listed(spec.tasks) or 'no task'}; the paper has "
            f"{listed(PAPER.tasks)}, in that order."
        )
    if spec.rademacher != PAPER.rademacher:
        yield (
            f"With random labels, the study had {listed(spec.rademacher) or 'no task'}; the paper "
            "has RW for the reduced side and RS for the full side."
        )
    if spec.several_random_blocks:
        blocks = counted(len(several_blocks(spec, 0)), "block")
        yield (
            f"Each participant sat {blocks} with random labels, whose tasks and sizes rotated from "
            "seat to seat; in the paper each sits one, at their draw’s size."
        )
    if spec.task_order != PAPER.task_order:
        yield "The order of the tasks was shuffled for each draw, not fixed."
    if spec.probes != PAPER.probes:
        yield f"Each task with a rule had {spec.probes} probes, not one."
    if spec.students_per_side != PAPER.students_per_side:
        yield f"Each side of a draw had {spec.students_per_side} participants, not one."
    if by_role := [name for name, task in spec.used_tasks.items() if task.role_column]:
        yield (
            f"In {listed(by_role)}, examples and probes each came from a set of their own; the "
            "paper draws both from the whole domain, as the bounds on error assume."
        )
    if spec.sampling != PAPER.sampling:
        yield (
            "Items were drawn without replacement, and no probe was among the examples; the paper "
            "draws them independently."
        )


def in_each_procedure(spec: Spec) -> Iterator[str]:
    found = {name: list(in_procedure(sat)) for name, sat in spec.by_condition.items()}
    for sentence in dict.fromkeys(chain.from_iterable(found.values())):
        names = [f"“{name}”" for name in found if sentence in found[name]]
        yield sentence if len(names) == len(found) else f"In {listed(names)}: {sentence}"


def in_procedure(spec: Spec) -> Iterator[str]:
    if spec.instructions:
        yield "The study added instructions of its own."
    if spec.checks:
        yield "Participants had to pass a check that they had understood the instructions."
    if spec.closing_questions:
        yield "The study ended with optional questions."
    yield (
        "Categories were shown as letters, with a new pair for each task, and a coin flip chose "
        "which letter stood for +1."
    )
    if spec.gives_feedback:
        order = "blocked by group" if spec.example_order == "blocked" else "shuffled"
        yield (
            f"The examples came one at a time, {order}, in {counted(spec.rounds, 'round')}, each "
            "with a guess and then feedback. The paper’s were studied together, so the results "
            "are not directly comparable."
        )
    elif spec.study_seconds != PAPER.study_seconds:
        yield (
            f"Study time was {spec.study_seconds} s, not {PAPER.study_seconds} s. That may change "
            "how much people learn, so the results are not directly comparable with the paper’s."
        )
    if spec.finish_early and not spec.gives_feedback:
        yield "Participants could end the study time early."
    if spec.filler_questions:
        yield (
            f"The filler had {counted(spec.filler_questions, 'question')}, with no negative "
            "answer; the paper gives no number."
        )
    else:
        yield (
            "There was no filler, so answers may draw on short-term memory; the paper has sums "
            "between the examples and the questions."
        )
    if spec.question_display == "one_by_one":
        yield (
            "Questions came one at a time, and each answer was timed; the paper’s were on a "
            "questionnaire. Where a browser ran no script, they stood together and were not timed."
        )
    elif spec.tasks and spec.probes > 1:
        yield "A task’s probes stood on one page, so participants could compare them."
    if spec.asks_studied:
        yield (
            f"Up to {counted(spec.studied_probes, 'studied example')} came unmarked among a "
            "task’s probes, to measure overfitting."
        )
    if spec.recall:
        yield "The examples were asked again after the probes, to measure training error."
    if spec.tasks or spec.describe_random_labels:
        yield "Confidence was rated from 1 to 5; the paper gives no scale."
    if spec.rademacher and not spec.describe_random_labels:
        yield "After random labels, participants gave no description and no confidence."
    if spec.rademacher:
        yield (
            "The procedure for random labels was worked out from the paper’s Eq. 1, and not "
            "checked against Zhu, Gibson and Rogers (2009), to whom the paper refers for it."
        )
    if spec.rademacher and spec.sampling == "iid":
        yield "An item drawn twice got a second coin flip, so it could appear under both labels."


def in_analysis(spec: Spec) -> Iterator[str]:
    if spec.min_filler_accuracy:
        yield (
            f"Those with under {spec.min_filler_accuracy * 100:g}% of the sums right were "
            "excluded, by a threshold fixed before anyone joined; the paper reports no exclusions."
        )
    if spec.ever_on_the_clock:
        yield (
            f"A block was left out if more than {TOLERATED_SHARE:.0%} of its study time, and more "
            f"than {TOLERATED_SECONDS} s, passed without the examples on the page, or if they were "
            f"in view for less than {LEAST_SHARE_SEEN:.0%} of it. Where a browser ran no script, "
            "the time in view is unknown, and the block was kept unless the server had kept the "
            "examples away."
        )
    if spec.tasks and spec.tests_both_sides:
        yield (
            "The findings on error use the mean of both sides, which the paper’s text describes. "
            "That of the side that studied all n examples, its Eq. 3, is a separate measure."
        )
    elif spec.tasks:
        yield (
            "Error is that of the side that studied all n examples, as in the paper’s Eq. 3. The "
            "mean of both sides, which its text describes, is a separate measure."
        )
    if spec.tasks and spec.students_per_side > 1:
        yield (
            "Stability was split into a floor (disagreement after the same examples) and an "
            "excess (the rest)."
        )
    yield (
        "Estimates have 95% intervals and were also pooled over sizes and tasks. Where the design "
        "allows a test of the paper’s claims, it was corrected for multiple tests. The paper does "
        "none of this."
    )
