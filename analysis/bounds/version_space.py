"""One real draw's version space. The Guarantees page loads it; it is also a page of its own."""

from typing import Any

from django import forms
from django.http import HttpResponse

from analysis.bounds.fields import class_field
from analysis.bounds.seen_draws import sample_of, seen_draws, truth_in
from analysis.queries import INCLUDED
from analysis.results.figure_pages import page_with_figures
from humanlab_core.design.draws import probe_places, take
from humanlab_core.figures import Figure
from humanlab_core.figures.version_space import version_space_chart
from humanlab_core.stimuli.domains import Range
from humanlab_core.theory.consistent import Problem, choose_problem, problems
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Block, Draw, Study
from questionnaire.steps.screens import shown
from questionnaire.studies.stored_materials import materials_of

ALT = "How the rules that fit dwindle with each example, and the items on which they disagree."


class PickerForm(forms.Form):
    draw = forms.ChoiceField()
    task = forms.ChoiceField()
    rules = class_field()

    def __init__(self, study: Study, draws: dict[int, list[Draw]], asked: dict[str, Any]) -> None:
        names = materials_of(study).bounded_tasks
        defaults = {"draw": draws[max(draws)][0].number, "task": names[0]}
        super().__init__(defaults | asked, auto_id="space_%s")
        self.fields["draw"] = forms.ChoiceField(
            label="Draw",
            choices={
                f"n = {n}": {draw.number: f"Draw {draw.number}, n = {n}" for draw in some}
                for n, some in draws.items()
            },
        )
        tasks = {name: study.spec.used_tasks[name].title for name in names}
        self.fields["task"] = forms.ChoiceField(label="Task", choices=tasks)


@study_view()
def version_space(request: StaffRequest, study: Study) -> HttpResponse:
    template = "_version_space" if "HX-Request" in request.headers else "version_space"
    context: dict[str, Any] = {"study": study, "current": "guarantees"}
    figures = []
    if materials_of(study).bounded_tasks and (draws := seen_draws(study)):
        form = context["form"] = PickerForm(study, draws, request.GET.dict())
        if form.is_valid():
            figure, details = figure_and_details(study, **form.cleaned_data)
            figures, context = [figure], context | details
    return page_with_figures(request, f"theory/{template}.html", context, figures)


def figure_and_details(
    study: Study, draw: str, task: str, rules: str
) -> tuple[Figure, dict[str, Any]]:
    chosen, materials = Draw.objects.get(study=study, number=draw), materials_of(study)
    rule, sample = materials.rule_of(task), sample_of(chosen, task)
    problem = choose_problem(
        problems(materials.domain_of(task), truth_in(materials, sample)), rules
    )
    title = f"{len(problem.rules):,} {problem.class_name} on {task}"
    attribute = rule.attribute if isinstance(rule, Range) else None
    chart = version_space_chart(problem, sample, attribute, title)
    blocks = Block.objects.filter(
        participant__seat__draw=chosen, task=task, responses__isnull=False
    )
    included = set(blocks.filter(INCLUDED).values_list("pk", flat=True))
    students = [
        student_row(problem, block) | {"left_out": block.pk not in included}
        for block in blocks.order_by("-side", "pk")
    ]
    display, examples = problem.rules.domain.display, sample["examples"]
    labelled = list(zip(shown(display, examples["items"]), examples["labels"], strict=True))
    details = {
        "problem": problem,
        "students": students,
        "pictures": display == "picture",
        "groups": {
            "Labelled +1": [item for item, label in labelled if label == 1],
            "Labelled −1": [item for item, label in labelled if label == -1],
            "Probes": shown(display, sample["probes"]["items"]),
        },
    }
    return Figure("version-space", [chart], alt=ALT, simulated=study.spec.rehearsal), details


def student_row(problem: Problem, block: Block) -> dict[str, Any]:
    answers: list[int] = block.responses or []
    places = probe_places(block.questions)
    probes, responses = take(block.questions, places), [answers[place] for place in places]
    pairs = zip(probes["labels"], responses, strict=True)
    return {
        "studied": len(block.examples["items"]),
        "right": sum(label == response for label, response in pairs),
        "asked": len(responses),
        "left": len(problem.rules.version_space(**block.examples)),
        "agreeing": problem.rules_agreeing(
            block.examples, {"items": probes["items"], "labels": responses}
        ),
    }
