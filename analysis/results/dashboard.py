"""The first page of a study's results: its answer in words and one picture, with the detail folded.

The page asks for itself again every few seconds, and says in a header which version it shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from http import HTTPStatus
from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse

from analysis.courses.earlier import Earlier, pool_earlier
from analysis.courses.teaching_again import earlier_classes
from analysis.machines.learner_responses import sit_learners
from analysis.queries import Answers, answers_of, trials_from
from analysis.results.changes import remembered, version_of
from analysis.results.conditions import summarise_conditions
from analysis.results.figure_pages import page_with_figures
from analysis.results.findings import findings_context
from analysis.results.learning import curves_by_condition, learning_figure
from analysis.results.lucky import luck_context
from analysis.results.structures import structures_context
from analysis.results.tables import measure_tables, tasks_for
from humanlab_core.design.spec import PILOT_WARNING, Spec
from humanlab_core.figures import Figure, task_styles
from humanlab_core.figures.captions import alt_text, caption
from humanlab_core.figures.measures import figure_one, measure_panels
from humanlab_core.figures.overview import overview
from humanlab_core.learners.builtin import MACHINES
from humanlab_core.phrases import listed
from humanlab_core.reporting.group_summary import verdict_in_short
from humanlab_core.reporting.summary import Summary
from humanlab_core.stats.agreement import with_responses
from humanlab_core.stats.estimation import Estimate, estimates
from humanlab_core.stats.units import paired_students
from humanlab_core.trials.table import Trials
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study
from questionnaire.sql.snapshot import snapshot

SPLIT = ("stability_floor", "stability_excess")
# A large study takes longer to work out, so it is asked for less often.
SECONDS_BETWEEN_CHECKS, ANSWERS_A_FURTHER_SECOND = 3, 10_000


@dataclass
class Reading:
    """A study in one snapshot. Its answers are read only if a result is not remembered."""

    study: Study = field(repr=False)
    version: str  # with those of the earlier classes that are shown

    @cached_property
    def answers(self) -> Answers:
        return answers_of(self.study, items=self.study.spec.ever_gives_feedback, guesses=True)


remembered_by_reading = remembered(version=lambda study: None)  # the `Reading` holds the version


@study_view()
def dashboard(request: StaffRequest, study: Study) -> HttpResponse:
    spec = study.spec
    learners = [*MACHINES, *study.machines.order_by("pk").values_list("name", flat=True)]
    learner = next((name for name in learners if name == request.GET.get("machine")), "")
    # Drawing takes most of the time, so the curves wait until their fold is open.
    asked = "open" if {"curves", "machine", "download"} & request.GET.keys() else "closed"
    with_curves = request.headers.get("X-Curves", asked) == "open"
    classes = list(earlier_classes(study, request.user))
    behind = classes if request.GET.get("earlier") == "shown" else []
    with snapshot():
        reading = Reading(study, "".join(version_of(each) for each in (study, *behind)))
        version = reading.version + ("-curves" if with_curves else "")
        if request.headers.get("X-Version") in (version, f"{version}-curves"):
            return HttpResponse(status=HTTPStatus.NO_CONTENT)
        counts = study.participants.aggregate(
            joined=Count("pk"),
            finished=Count("finished_at"),
            out=Count("pk", filter=Q(excluded=True)),
        )
        put_back = counts["out"] > 0 and request.GET.get("excluded") == "in"
        summary, earlier, of_answers = _worked_out(study, reading, put_back, behind)
        curves = _of_learner(study, reading, learner, put_back) if learner and with_curves else None
    styles = task_styles(spec.used_tasks)
    before = earlier.summary if earlier else None
    cells = summary.results.estimates
    if spec.students_per_side == 1:  # a floor would rest on the few seats that were taken twice
        cells = [cell for cell in cells if cell.measure not in SPLIT]
    labels = {task: style.label for task, style in styles.items()}
    context = {
        "study": study,
        "version": version,
        "seconds": SECONDS_BETWEEN_CHECKS + of_answers["answers"] // ANSWERS_A_FURTHER_SECOND,
        "counts": counts,
        "put_back": put_back,
        "statements": summary.statements,
        "no_overfitting": summary.no_overfitting,
        "of_conditions": verdict_in_short(summary.results),
        "earlier_classes": classes,
        "earlier": earlier,
        "with_curves": with_curves,
        "learners": learners,
        "machine": learner,
        "pilot_warning": spec.one_student_a_draw and PILOT_WARNING,
        "captions": {name: caption(measure, cells) for name, measure in _panels(spec).items()},
        "has_floor": any(cell.measure in SPLIT for cell in cells),
        "tables": measure_tables(spec, cells, labels, summary.results.pooled),
        **findings_context(summary.results),
        **of_answers,
    }
    note = "With excluded students, in place of their replacements." if put_back else ""
    figures = _figures(
        spec,
        summary.results.estimates,
        labels,
        machine=(learner, curves) if curves is not None else None,
        earlier=before.results.estimates if before else (),
        note=note,
    )
    if (picture := overview(summary.results, note, before.results if before else None)).charts:
        figures.append(picture)
    if summary.results.curves:
        figures.append(learning_figure(study, summary.results, of_answers["learning"]))
    return page_with_figures(request, "results/dashboard.html", context, figures)


@remembered_by_reading
def _worked_out(
    study: Study, reading: Reading, put_back: bool, behind: Sequence[Study]
) -> tuple[Summary, Earlier | None, dict[str, Any]]:
    """`behind` are the earlier classes to show."""
    trials = trials_from(study, reading.answers)
    trials = trials.with_excluded() if put_back else trials
    context = {
        "paired": paired_students(trials.blocks),
        "answers": len(trials),
        "left_out": int((~trials.frame.included).sum()),
        "why_left_out": _why_left_out(trials, put_back),
        "learning": curves_by_condition(study, trials, reading.answers.items),
        **luck_context(trials),
        **structures_context(study, trials),
    }
    earlier = pool_earlier(study, trials, behind) if behind else None
    return summarise_conditions(trials, study), earlier, context


def _why_left_out(trials: Trials, put_back: bool) -> str:
    """Each answer is counted under the first reason that holds."""
    rows = trials.frame.loc[~trials.frame.included, ["late", "spoilt"]]
    late, spoilt = rows.late.sum(), (rows.spoilt & ~rows.late).sum()
    reasons = {
        "given after the reveal": late,
        "given after a spoilt study time": spoilt,
        "from replacements" if put_back else "from excluded students": len(rows) - late - spoilt,
    }
    return listed(f"{count:,} {reason}" for reason, count in reasons.items() if count)


@remembered_by_reading
def _of_learner(
    study: Study, reading: Reading, learner: str, put_back: bool
) -> list[Estimate] | None:
    """None if it has answered nothing."""
    answers = reading.answers
    if answers.of_guesses:
        answers = answers.where(answers.blocks["kind"] != "training")
    saved = study.machines.filter(name=learner)
    sitting = sit_learners(study, answers, MACHINES.keys() & {learner}, saved)
    trials = sitting.students.with_excluded() if put_back else sitting.students
    table = with_responses(trials.for_counting(), sitting.responses[learner])
    del sitting, trials  # and with them the other columns
    return estimates(table) if table else None


def _figures(
    spec: Spec, cells: Sequence[Estimate], labels: dict[str, str], **options: Any
) -> list[Figure]:
    """The design's main measures as one figure, then a figure for each measure."""
    styles = task_styles(spec.used_tasks)

    def figure(name: str, measures: Sequence[str]) -> Figure:
        charts = measure_panels(measures, cells, styles, sizes=spec.sizes, **options)
        alt = " ".join(alt_text(measure, cells, labels) for measure in measures)
        return Figure(name, charts, alt=alt, simulated=spec.rehearsal)

    main = [each for each in figure_one(spec.tests_both_sides).values() if tasks_for(each, spec)]
    alone = (figure(name, [measure]) for name, measure in _panels(spec).items())
    return [figure("measures", main), *alone]


def _panels(spec: Spec) -> dict[str, str]:
    return figure_one(spec.tests_both_sides) | {measure: measure for measure in SPLIT}
