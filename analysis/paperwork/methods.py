"""The methods paragraph, from a study's settings and counts."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Count, Q
from django.utils.translation import get_language_info

from analysis.paperwork import closing_answers
from analysis.paperwork.structures import structures
from analysis.queries import INCLUDED, blocks_of
from humanlab_core.design.random_labels import several_blocks
from humanlab_core.design.rule_wording import definition
from humanlab_core.design.spec import Spec
from humanlab_core.phrases import counted, listed
from humanlab_core.steps.train import FEEDBACK_SECONDS
from questionnaire.models import Study
from questionnaire.seating.exclusion import excluded_by_hand
from questionnaire.seating.recruiters import RECRUITERS
from questionnaire.sql.snapshot import snapshot
from questionnaire.studies.stored_materials import materials_of


def methods_paragraph(study: Study, *, for_an_admin: bool = False) -> str:
    """Only admins get the closing answers in sum: excluding one student would single theirs out."""
    with snapshot():
        parts = (
            participants(study),
            closing_answers.summary(study) if for_an_admin else (),
            design(study),
            conditions(study),
            procedure(study.spec),
            understanding(study),
            analysis(study),
        )
        return " ".join(sentence for part in parts for sentence in part)


def participants(study: Study) -> Iterator[str]:
    spec = study.spec
    people = study.participants.aggregate(
        joined=Count("pk"), finished=Count("finished_at"), idle=Count("pk", filter=Q(step=0))
    )
    if spec.rehearsal:
        yield "This study was a rehearsal, and its data is simulated."
    noun = "simulated participant" if spec.rehearsal else "participant"
    recruiter = RECRUITERS.get(spec.recruiter)
    source = f", recruited on {recruiter.name}," if recruiter else ""
    yield (
        "We followed the design of Vahdat et al. (2015), with the departures listed below, using "
        f"the web application humanlab, in {get_language_info(spec.language)['name']}. "
        f"Not counting any who withdrew, {counted(people['joined'], noun)}{source} took part, "
        f"and {people['finished']:,} finished."
    )
    if people["idle"]:
        yield f"Of those who took part, {people['idle']:,} never went past the instructions."


def design(study: Study) -> Iterator[str]:
    spec, domains = study.spec, materials_of(study).used_domains
    sets = listed(f"{len(domain.items):,} {name}" for name, domain in sorted(domains.items()))
    replacement = "with" if spec.sampling == "iid" else "without"
    yield (
        "Participants were assigned to draws in order of arrival. A draw had one sample size "
        f"(n = {listed(spec.sizes, 'or')}), and its items were sampled uniformly, {replacement} "
        f"replacement, from {sets}."
    )
    if not spec.tasks:
        return
    rules = "; ".join(f"{name}: {rule_of_study(spec, name)}" for name in spec.tasks)
    order = {"fixed": "in this order", "shuffled": "in an order shuffled for each draw"}
    ordered = f", {order[spec.task_order]}," if len(spec.tasks) > 1 else ""
    yield f"In {counted(len(spec.tasks), 'task')}{ordered} a rule set one category apart ({rules})."
    yield from structures(spec, materials_of(study))
    probes = "probe" if spec.probes == 1 else f"{spec.probes} probes"
    if spec.one_student_a_draw:
        yield (
            "Each participant studied n − 1 examples (the reduced side) and then all n, shuffled "
            f"(the full side), and classified the same {probes} each time."
        )
    else:
        yield (
            f"A draw had two sides, of {counted(spec.students_per_side, 'participant')} each: the "
            "reduced side studied n − 1 examples, the full side studied all n, shuffled, and both "
            f"classified the same {probes}."
        )
    if spec.asks_studied:
        yield (
            f"Shuffled among the probes, unmarked, came {counted(spec.studied_probes, 'example')} "
            "(at most n − 1) that both sides had studied; these counted only towards overfitting."
        )


def conditions(study: Study) -> Iterator[str]:
    spec = study.spec
    if not spec.conditions:
        return
    joined = dict(study.participants.values_list("seat__condition").annotate(Count("pk")))
    described = "; ".join(
        f"“{name}” ({counted(joined.get(name, 0), 'participant')}) had {settings}"
        for name, settings in spec.conditions_in_words.items()
    )
    yield (
        f"Whole draws were assigned at random to {len(spec.conditions)} conditions, in permuted "
        f"blocks that kept conditions and sizes even, and nobody was told theirs: {described}."
    )


def understanding(study: Study) -> Iterator[str]:
    if study.spec.checks:
        for_some = any(check.get("condition") for check in study.spec.checks)
        tried_again = study.participants.filter(wrong_tries__gt=0).count()
        yield (
            f"{'Where the condition had one, the' if for_some else 'The'} instructions were "
            "followed by a check of understanding, in which a wrong answer "
            f"was explained and asked again; {counted(tried_again, 'participant')} gave one."
        )


def rule_of_study(spec: Spec, name: str) -> str:
    task = spec.used_tasks[name]
    if not task.shj_type:
        return definition(task)
    if spec.shuffle_features:
        return f"type {task.shj_type}, such as {definition(task)}"
    return f"type {task.shj_type}, {definition(task)}"


def procedure(spec: Spec) -> Iterator[str]:
    added = {" ".join(each.instructions.split()) for each in spec.by_condition.values()}
    if len(added) == 1 and (text := added.pop()):  # where they differ, `conditions` quotes them
        yield f"The standard instructions had this added: “{text}”"
    if spec.rademacher:
        yield from random_labels(spec)
    described = ["described their rule", "rated their confidence"]
    always = spec.describe_random_labels or not spec.rademacher
    names_by_steps = defaultdict(list)
    for name, condition in spec.by_condition.items():
        steps = steps_of_a_block(condition)
        names_by_steps[listed(steps + described if always else steps)].append(f"“{name}”")
    for what_they_did, names in names_by_steps.items():
        who = f"participants in {listed(names)}" if len(names_by_steps) > 1 else "participants"
        yield f"In every block, {who} {what_they_did}."
    if spec.tasks and not always:
        yield f"Where there was a rule, they then {listed(described)}."


def steps_of_a_block(spec: Spec) -> list[str]:
    singly = " one at a time" if spec.question_display == "one_by_one" else ""
    recall = " (and, where there was a rule, the examples again)" if spec.recall else ""
    steps = [training(spec)]
    if spec.filler_questions:
        steps.append(f"answered {counted(spec.filler_questions, 'two-digit sum')} as a filler")
    return [*steps, f"classified the items{recall}{singly} without feedback"]


def training(spec: Spec) -> str:
    if not spec.gives_feedback:
        limit = "up to " if spec.finish_early else ""
        return f"studied the examples for {limit}{spec.study_seconds} s"
    order = "blocked by group" if spec.example_order == "blocked" else "shuffled"
    return (
        f"guessed the group of each example in {counted(spec.rounds, 'round')} (one at a time, "
        f"{order}, with the true group then shown for {FEEDBACK_SECONDS} s)"
    )


def random_labels(spec: Spec) -> Iterator[str]:
    each = "Last, each" if spec.tasks else "Each"
    reduced, full = (spec.used_tasks[spec.rademacher[end]].domain for end in (0, -1))
    ending = (
        "without being told that they were random, and then classified those same examples, "
        "reshuffled."
    )
    if not spec.several_random_blocks:
        sides = f"{reduced} on the reduced side, {full} on the full side"
        yield (
            f"{each} participant studied n examples with coin-flip labels "
            f"({reduced if reduced == full else sides}), {ending}"
        )
        return
    domains = reduced if reduced == full else f"{reduced} and {full} in turn"
    yield (
        f"{each} participant sat {counted(len(several_blocks(spec, 0)), 'block')} ({domains}) in "
        f"which they studied n examples with coin-flip labels, {ending}"
    )
    fresh = ", and no item came twice in a participant’s blocks" if spec.sampling != "iid" else ""
    yield f"The sizes of these blocks rotated from seat to seat, whatever the draw’s size{fresh}."


def exclusions(study: Study) -> Iterator[str]:
    """Each excluded participant is counted once, under a researcher's reason if there is one."""
    if minimum := study.spec.min_filler_accuracy:
        count = study.participants.filter(excluded=True, exclusion_reason="").count()
        yield (
            f"We excluded {counted(count, 'participant')} with under {minimum * 100:g}% of the "
            "sums right."
        )
    if by_hand := excluded_by_hand(study):
        reasons = listed(f"{count:,} for {reason.label}" for reason, count in by_hand.items())
        total = counted(sum(by_hand.values()), "participant")
        yield f"After data collection began, we excluded {total} by hand: {reasons}."


def analysis(study: Study) -> Iterator[str]:
    spec = study.spec
    answered = blocks_of(study).filter(responses__isnull=False)
    blocks = answered.aggregate(all=Count("pk"), spoilt=Count("pk", filter=Q(spoilt=True)))
    in_time = answered.filter(spoilt=False, late=False)
    yield from exclusions(study)
    if spec.ever_on_the_clock:
        yield (
            f"Of {counted(blocks['all'], 'answered block')}, we left out {blocks['spoilt']:,} in "
            "which the examples were kept away or out of view for too long."
        )
    else:
        yield f"Participants answered {counted(blocks['all'], 'block')}."
    if late := answered.filter(spoilt=False, late=True).count():
        more = " more" if spec.ever_on_the_clock else ""
        yield f"We left out {late:,}{more} for being answered after the rules had been shown."
    if unknown := in_time.filter(study_seen_seconds=None, train_seconds=None).count():
        yield f"In {unknown:,} of the others, the time in view is unknown."
    if spec.tasks:
        paired = (
            answered.filter(INCLUDED, kind="stability")
            .values_list("participant__seat__draw", "task")
            .annotate(sides=Count("side", distinct=True))
            .filter(sides=2)
        )
        draws = counted(len({draw for draw, *_ in paired}), "draw")
        yield (
            "Stability is the share of answers on which the two sides disagreed (Eq. 2), from "
            f"{draws} with usable answers on both sides, and error is the share of the full "
            "side’s answers that were wrong (Eq. 3); both are averaged over draws."
        )
    if spec.tasks and spec.tests_both_sides:
        yield "The findings on error use the mean of the two sides’ errors."
    if spec.rademacher:
        yield (
            "Rademacher complexity is 1 − 2 × the share of random labels that a participant got "
            "wrong (Eq. 1), averaged over participants."
        )
    if spec.ever_gives_feedback:
        yield (
            "Learning error is the share of wrong guesses in training, averaged within a "
            "participant and then within a draw."
        )
    yield (
        "Intervals are Wilson’s at 95%, on an effective sample size, or Clopper and Pearson’s "
        "where that size is below 9. A pooled estimate is the "
        "plain mean of its cells; its interval treats each draw, or for random labels each "
        "participant, as one cluster, and is widened for skew."
    )
    if spec.conditions:
        tested = ["stability", "both sides’ error"] if spec.tasks else []
        tested += ["Rademacher complexity"] if spec.rademacher else []
        yield (
            f"Each condition was contrasted with “{min(spec.condition_names)}” over the cells that "
            f"both had. The contrasts in {listed(tested)}, over all tasks, "
            "were tested at 5%, with Bonferroni’s correction."
        )
