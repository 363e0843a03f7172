"""What participants will do, and which of their answers will count."""

from collections.abc import Iterator

from django.utils.translation import get_language_info

from analysis.paperwork.methods import rule_of_study
from analysis.paperwork.preregistration.document import (
    Bullets,
    DocumentTable,
    Heading,
    Part,
    ToFill,
)
from analysis.paperwork.structures import structures
from humanlab_core.design.closing_questions import KINDS, ClosingQuestion
from humanlab_core.design.conditions import in_words
from humanlab_core.design.materials import Materials
from humanlab_core.design.random_labels import several_blocks
from humanlab_core.design.spec import PILOT_WARNING, Spec
from humanlab_core.phrases import counted, listed
from humanlab_core.stats.attention import LEAST
from humanlab_core.steps.sequence import stated_minutes
from questionnaire.seating.exclusion import Reason
from questionnaire.steps.study_time import LEAST_SHARE_SEEN, TOLERATED_SECONDS, TOLERATED_SHARE

# What a block's participants get, unless it differs between the conditions.
PROCEDURE = ("filler_questions", "question_display")
WITH_FEEDBACK = ("training", "rounds", "example_order")
# For each part of `queries.INCLUDED`, whose answers it leaves out.
LEFT_OUT = {
    "spoilt": (
        f"A block in which more than {TOLERATED_SHARE:.0%} of the study time, and more than "
        f"{TOLERATED_SECONDS} s, passes without the examples on the page; or in which the page is "
        f"hidden for that long, and the examples are in view for under {LEAST_SHARE_SEEN:.0%} of "
        "the time. Where a browser runs no script, the block is kept unless the server kept the "
        "examples away, or their page did not last to the end of the study time."
    ),
    "late": "Any answer given after the rules have been revealed to the participants.",
    "participant__excluded": "All the answers of an excluded participant.",
}


def design(spec: Spec, materials: Materials) -> Iterator[Part]:
    yield Heading("Design")
    yield (
        "The design follows Vahdat et al. (2015). In each block, a participant studies examples "
        "sorted into two categories, and then classifies items without feedback. The study runs in "
        f"a web browser, in {get_language_info(spec.language)['name']}, and takes up to about "
        f"{counted(stated_minutes(spec), 'minute')}."
    )
    rows = [
        (
            f"{name} ({task.difficulty})" if task.difficulty else name,
            f"{len(materials.domain_of(name).items):,} {task.domain}",
            rule_of_study(spec, name) if task.rule else "a coin flip for each example",
        )
        for name, task in spec.used_tasks.items()
    ]
    yield DocumentTable({"Task": 3, "Items": 3, "One category is": 7}, rows)
    if sentences := list(structures(spec, materials)):
        yield " ".join(sentences)
    yield Heading("Assignment", 2)
    yield " ".join(draws(spec))
    if spec.rademacher:
        yield random_labels(spec)
    yield from conditions(spec)
    yield Heading("Procedure", 2)
    yield from procedure(spec)


def draws(spec: Spec) -> Iterator[str]:
    rounds = ", taken in shuffled rounds" if len(spec.sizes) > 1 else ""
    replacement = "with" if spec.sampling == "iid" else "without"
    yield (
        "Participants fill draws in order of arrival. A draw has one number of examples "
        f"(n = {listed(spec.sizes, 'or')}{rounds}). Items are sampled at random, {replacement} "
        "replacement."
    )
    if not spec.tasks:
        return
    probes = counted(spec.probes, "probe")
    if spec.one_student_a_draw:
        yield (
            "For each rule, a participant studies n − 1 examples (the reduced side) and then all n "
            f"(the full side), and classifies the same {probes} each time. {PILOT_WARNING}"
        )
    else:
        yield (
            f"A draw has two sides, of {counted(spec.students_per_side, 'participant')} each. For "
            "each rule, the reduced side studies n − 1 examples, the full side studies all n, and "
            f"both classify the same {probes}."
        )
    if spec.asks_studied:
        yield (
            f"Shuffled among the probes, unmarked, come {counted(spec.studied_probes, 'example')} "
            "(at most n − 1) that both sides studied. These count only towards overfitting."
        )
    if len(spec.tasks) > 1:
        order = {"fixed": "the order of the table", "shuffled": "an order shuffled for each draw"}
        yield f"The rules come in {order[spec.task_order]}."


def random_labels(spec: Spec) -> str:
    if spec.several_random_blocks:
        blocks = counted(len(several_blocks(spec, 0)), "block")
        which = f"{blocks} with random labels, whose tasks and sizes rotate from seat to seat"
    elif len(set(spec.rademacher)) == 1:
        which = "one block with random labels, at the draw’s n"
    else:
        reduced, full = spec.rademacher
        which = (
            f"random labels at the draw’s n: {reduced} on the reduced side, {full} on the full side"
        )
    return (
        f"{'Last, each' if spec.tasks else 'Each'} participant gets {which}. They are not told "
        "that the labels are random, and they classify the very examples that they studied."
    )


def conditions(spec: Spec) -> Iterator[Part]:
    if not spec.conditions:
        return
    yield Heading("Conditions", 2)
    yield (
        "Whole draws are assigned at random to the conditions, in permuted blocks that keep "
        "conditions and sizes even. Nobody is told which condition they are in."
    )
    rows = list(spec.conditions_in_words.items())
    yield DocumentTable({"Condition": 1, "Participants get": 3}, rows)


def procedure(spec: Spec) -> Iterator[Part]:
    first = spec.condition_names[0]
    varied, sat = spec.varied[first], spec.in_condition(first)
    of_training = WITH_FEEDBACK if sat.gives_feedback else ("study_seconds",)
    keys = PROCEDURE if "training" in varied else (*of_training, *PROCEDURE)
    shared = {key: getattr(sat, key) for key in keys if key not in varied}
    sentences = [f"In every block, all participants get {in_words(shared)}."] if shared else []
    if spec.ever_gives_feedback:
        sentences += feedback(spec)
    if "training" in varied:
        if same := {key: getattr(sat, key) for key in WITH_FEEDBACK if key not in varied}:
            sentences.append(f"That training has {in_words(same)}.")
        if "study_seconds" not in varied:
            sentences.append(f"The others have {sat.study_seconds} s to study.")
    if spec.ever_on_the_clock and "finish_early" not in varied:
        sentences.append(
            f"They {'may' if sat.finish_early else 'cannot'} end the study time early."
        )
    if any(each.filler_questions for each in spec.by_condition.values()):
        sentences.append("Sums come between the examples and the questions.")
    if spec.recall and spec.tasks:
        sentences.append("After a rule’s probes, its examples are asked again.")
    if spec.tasks or spec.describe_random_labels:
        blocks = "each block" if spec.describe_random_labels else "each block with a rule"
        sentences.append(f"After {blocks}, they describe their rule and rate their confidence.")
    if spec.result_at_end:
        sentences.append("Each participant is shown the rules and their own result on finishing.")
    yield " ".join(sentences)
    if sat.instructions and "instructions" not in varied:
        yield f"This is added to the standard instructions: “{sat.instructions}”"
    if spec.checks:
        yield (
            "A check of understanding follows the instructions. A wrong answer is explained and "
            "asked again. The tries are recorded, and exclude nobody."
        )
        yield Bullets(
            [
                f"{check['text']} Right answer: “{check['answer']}”."
                + (f" Only in “{check['condition']}”." if check.get("condition") else "")
                for check in spec.checks
            ]
        )
    if spec.closing_questions:
        yield "Closing questions describe the sample. Each may be skipped, and none is tested."
        yield Bullets([f"{each.text} ({answers_to(each)})" for each in spec.closing_questions])


def feedback(spec: Spec) -> Iterator[str]:
    yield (
        "In training with feedback, each example is shown alone, the participant guesses its "
        "category, and only then is that shown. A round is one pass through the examples, in an "
        "order drawn afresh, which the two sides of a rule share."
    )
    if spec.ever_blocks_examples:
        yield (
            "A blocked round shows all of one category and then all of the other. Its guesses are "
            "easy, so orders are compared on the probes alone."
        )


def answers_to(question: ClosingQuestion) -> str:
    return " / ".join(question.choices) or KINDS[question.kind].lower()


def exclusions(spec: Spec) -> Iterator[Part]:
    yield Heading("Exclusions and missing data")
    yield "These answers are kept in the data, marked, and left out of every estimate and test:"
    # Only a study clock can spoil a block.
    yield Bullets([t for key, t in LEFT_OUT.items() if key != "spoilt" or spec.ever_on_the_clock])
    has_sums = any(each.filler_questions for each in spec.by_condition.values())
    if spec.min_filler_accuracy and has_sums:
        yield (
            "A participant is excluded automatically once they can no longer get "
            f"{spec.min_filler_accuracy * 100:g}% of all their sums right."
        )
    else:
        yield "Nobody is excluded automatically."
    flags = []
    if has_sums:
        flags.append(f"under {LEAST['accuracy']:.0%} of the sums right")
        flags.append(f"under {LEAST['seconds_a_sum']} s a sum")
    if any(each.question_display == "one_by_one" for each in spec.by_condition.values()):
        flags.append(f"a median of under {LEAST['seconds_an_answer']} s an answer")
    flagging = (
        f" The software flags those with {listed(flags, 'or')}; a flag alone excludes nobody."
    )
    yield (
        f"A researcher can exclude a participant by hand, for {listed(Reason.labels, 'or')}. Each "
        "such decision is logged, and counted in the report." + (flagging if flags else "")
    )
    yield ToFill("State whom you will exclude by hand: nobody, everyone flagged, or by what rule.")
    replaced = (
        "Nobody is replaced."
        if spec.one_student_a_draw
        else "A newcomer takes the seat of one who is excluded, withdraws, or is silent for "
        f"{counted(spec.abandon_minutes, 'minute')}. If both answer, both count."
    )
    yield (
        "The answers of a participant who stops early still count, and those of one who withdraws "
        f"are erased. {replaced} Nothing is imputed: a draw adds only to the measures that its "
        "answers can give."
    )
