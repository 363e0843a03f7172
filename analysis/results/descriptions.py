"""How often students found the rule, and whether they knew when they were right."""

from collections.abc import Mapping, Sequence

from django.db.models import Count, Q
from django.http import HttpResponse

from analysis.queries import blocks_of
from analysis.results.figure_pages import page_with_figures
from analysis.results.self_reports import accuracy_by_confidence, code_counts, rule_found
from analysis.results.tables import MeasureTable
from humanlab_core.design.spec import Spec
from humanlab_core.figures import Figure, SeriesStyle, task_styles
from humanlab_core.figures.shares import share_chart, shares_in_words
from humanlab_core.stats.averages import Average
from humanlab_core.steps.describe import CONFIDENCE_LEVELS
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Block, Study

ByTask = Mapping[str, Mapping[int, Average]]


@study_view()
def descriptions(request: StaffRequest, study: Study) -> HttpResponse:
    spec, styles = study.spec, task_styles(study.spec.used_tasks)
    found, codes, accuracy = rule_found(study), code_counts(study), accuracy_by_confidence(study)
    tasks = [task for task in styles if task in spec.tasks]
    context = {
        "study": study,
        "counts": blocks_of(study).aggregate(
            asked=Count("confidence"),
            written=Count("pk", filter=~Q(description="")),
            coded=Count("pk", filter=~Q(code="")),
        ),
        "is_asked": bool(spec.tasks or spec.describe_random_labels),
        "found": bool(found),
        "has_confidence": bool(accuracy),
        "table": MeasureTable(
            "Rule found",
            "The share of coded descriptions that give the true rule.",
            "draw",
            [styles[task].label for task in tasks],
            [(n, [found.get(task, {}).get(n) for task in tasks]) for n in sorted(spec.sizes)],
        ),
        "code_names": Block.Code.labels,
        "codes": [
            (style.label, counts)
            for task, style in styles.items()
            if any(counts := [codes[task, code] for code in Block.Code.values])
        ],
    }
    figures = [_found_figure(spec, found)]
    if accuracy:
        figures.append(_confidence_figure(spec, accuracy))
        context["confidence_panels"] = len(figures[-1].charts)
    return page_with_figures(request, "results/descriptions.html", context, figures)


def _by_style(
    spec: Spec, shares: ByTask, tasks: Sequence[str]
) -> dict[SeriesStyle, Mapping[int, Average]]:
    return {
        style: shares.get(task, {})
        for task, style in task_styles(spec.used_tasks).items()
        if task in tasks
    }


def _found_figure(spec: Spec, found: ByTask) -> Figure:
    shares = _by_style(spec, found, spec.tasks)
    chart = share_chart(
        shares, title="Rule found", y_title="Share of descriptions", places=sorted(spec.sizes)
    )
    alt = shares_in_words("How often the true rule was described, at each n", shares)
    return Figure("rule_found", [chart], alt=alt, simulated=spec.rehearsal)


def _confidence_figure(spec: Spec, accuracy: ByTask) -> Figure:
    charts = [
        share_chart(
            _by_style(spec, accuracy, tasks),
            title=title,
            x_title="Confidence, from low to high",
            y_title="Share of answers right",
            places=[int(level) for level in CONFIDENCE_LEVELS],
        )
        for title, tasks in (("With a rule", spec.tasks), ("With random labels", spec.rademacher))
        if any(task in accuracy for task in tasks)
    ]
    shares = _by_style(spec, accuracy, list(accuracy))
    alt = shares_in_words("Accuracy at each level of confidence", shares)
    return Figure("confidence", charts, alt=alt, simulated=spec.rehearsal)
