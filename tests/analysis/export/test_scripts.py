"""The scripts in the zip, run by real R and Python."""

import math
import re

import pytest

from analysis.queries import trials_of
from analysis.simulated.classroom import simulate
from humanlab import analyse
from humanlab_core.design.spec import PRESETS
from questionnaire.models import Block
from tests.support.scripts import run_python, run_r
from tests.support.sitting import sit, untidy_class

# Small, since lme4 takes a second or two for each thousand answers.
SMALL = {"rehearsal": True, "sizes": [3, 4], "tasks": ["SSD", "SWS"]}
ALL_GROUPS = "(1 | participant) + (1 | draw) + (1 | sample)"  # items seldom recur here


def assert_same_cells(rows, estimates):
    theirs = {(row["measure"], row["task"], int(row["n"])): row for row in rows}
    ours = {(cell.measure, cell.task, cell.n): cell for cell in estimates}
    assert ours
    assert theirs.keys() == ours.keys()
    for key, cell in ours.items():
        assert float(theirs[key]["estimate"]) == pytest.approx(cell.estimate, abs=1e-12), key
        assert int(theirs[key]["units"]) == cell.units, key


def formulas(printed):
    return [" ".join(each.split()) for each in re.findall(r"Formula:(.*?)Data:", printed, re.S)]


def terms(rows):
    return {row["term"]: float(row["estimate"]) for row in rows}


@pytest.mark.parametrize(
    "preset",
    [name if name == "class" else pytest.param(name, marks=pytest.mark.slow) for name in PRESETS],
)
def test_r_gives_our_estimates_and_both_models_on_every_preset(make_study, export, preset):
    probes = min(PRESETS[preset].get("probes", 1), 3)
    study = make_study(**SMALL, preset=preset, probes=probes, recall=True, min_filler_accuracy=0.5)
    untidy_class(study, 7 if preset == "pilot" else 12)
    printed, tables = run_r(export(study).path)
    assert_same_cells(tables["estimates"], analyse(trials_of(study)).estimates)
    assert list(terms(tables["model_rules"])) == ["(Intercept)", "taskSWS", "log2_n", "sidefull"]
    assert list(terms(tables["model_random_labels"])) == ["(Intercept)", "taskRS", "log2_n"]
    # In the pilot design a draw is one student.
    groups = ALL_GROUPS.replace("(1 | draw) + ", "") if preset == "pilot" else ALL_GROUPS
    assert formulas(printed)[0].endswith(groups)
    assert printed.startswith("SIMULATED DATA")
    assert {row["simulated"] for table in tables.values() for row in table} == {"TRUE"}


@pytest.mark.slow
def test_with_one_task_and_one_size_the_model_gives_each_sides_log_odds(make_study, export):
    """Students of one side are all alike, so the model is a plain logistic regression."""
    rule = {"name": "NA", "domain": "numbers", "attribute": "value", "low": 100}
    study = make_study(tasks=["NA"], rules=[rule], rademacher=[], probes=8)
    for seed in range(6):
        sit(study, seed)
    for block in Block.objects.all():
        # The sides miss different probes, or some items would seem harder than others.
        labels, wrong = block.questions["labels"], {"reduced": range(4), "full": (6, 7)}[block.side]
        block.responses = [-x if k in wrong else x for k, x in enumerate(labels)]
        block.save()
    printed, tables = run_r(export(study).path)
    assert_same_cells(tables["estimates"], analyse(trials_of(study)).estimates)
    assert formulas(printed)[0].startswith("correct ~ 1 + side + (1 | participant) + (1 | draw)")
    expected = {"(Intercept)": math.log(4 / 4), "sidefull": math.log(6 / 2)}
    assert terms(tables["model_rules"]) == pytest.approx(expected, abs=0.01)
    assert "SIMULATED" not in printed


@pytest.mark.slow
def test_conditions_get_their_own_estimates_and_a_term(make_study, export):
    conditions = [{"name": "più tempo", "study_seconds": 200}, {"name": "Usual"}]
    study = make_study(rehearsal=True, rademacher=[], probes=8, conditions=conditions)
    simulate(study, 12, "oracle")
    for block in Block.objects.all():
        wrong = 4 if block.participant.seat.condition == "Usual" else 1
        places = range(wrong) if block.side == "full" else range(8 - wrong, 8)
        block.responses = [-x if k in places else x for k, x in enumerate(block.responses)]
        block.save()
    exported, results = export(study), analyse(trials_of(study), by="condition")
    _, tables = run_r(exported.path)
    for group in results.groups:
        rows = [row for row in tables["estimates_by_condition"] if row["condition"] == group.name]
        assert_same_cells(rows, group.estimates)
    contrast = results.contrasts[0]
    assert (contrast.first, contrast.second) == ("Usual", "più tempo")
    assert terms(tables["model_rules"])["conditionpiù tempo"] == pytest.approx(
        math.log(7), abs=0.01
    )
    assert f"NO CLEAR DIFFERENCE. {contrast.sentence}" in run_python(exported.path)


@pytest.mark.slow
def test_r_gives_our_differences_where_the_conditions_lack_different_cells(make_study, export):
    conditions = [{"name": name, "study_seconds": ord(name)} for name in "abc"]
    study = make_study(**SMALL, probes=2, conditions=conditions)
    simulate(study, 20, "noisy")
    Block.objects.filter(participant__seat__condition="b", task="SSD").delete()
    tested = filter(lambda each: each.verdict, analyse(trials_of(study), by="condition").contrasts)
    ours = {(each.measure, each.first, each.second): each.effect for each in tested}
    rows = run_r(export(study).path)[1]["differences"]
    theirs = {(r["measure"], r["first"], r["second"]): float(r["difference"]) for r in rows}
    assert len(ours) == 6
    assert theirs == pytest.approx(ours, abs=1e-12)


@pytest.mark.slow
def test_probes_with_no_right_answer_count_for_stability_alone(make_study, export):
    study = make_study(rademacher=[], probes=6)
    for seed in range(6):
        sit(study, seed)
    for block in Block.objects.all():
        block.questions["labels"][:2] = 0, 0
        block.save()
    exported = export(study)
    unlabelled = [row for row in exported.table("trials") if row["probe"] in "12"]
    assert {(row["label"], row["correct"]) for row in unlabelled} == {("", "")}
    printed, tables = run_r(exported.path)
    assert_same_cells(tables["estimates"], analyse(trials_of(study)).estimates)
    assert f"Number of obs: {6 * 4}," in printed


def test_answers_that_are_all_right_give_estimates_and_no_model(make_study, export):
    study = make_study(**SMALL)
    simulate(study, 4, "oracle")
    printed, tables = run_r(export(study).path)
    assert_same_cells(tables.pop("estimates"), analyse(trials_of(study)).estimates)
    assert (printed.count("No model"), tables) == (2, {})


def test_one_student_with_no_partner_gives_empty_tables(make_study, export):
    sit(study := make_study(rademacher=[]))
    assert run_r(export(study).path)[1] == {"estimates": []}


def test_the_python_script_prints_our_results(make_study, export):
    study = make_study(**SMALL)
    untidy_class(study, 8)
    exported, results = export(study), analyse(trials_of(study))
    for row in exported.table("trials"):
        assert (row["correct"] == "true") == (row["label"] == row["response"])
    printed = run_python(exported.path)
    assert printed.startswith("SIMULATED DATA")
    for cell in results.estimates:
        assert f"\n{cell.measure} {cell.task} {cell.n} {cell.estimate:.3f} [" in printed
    assert all(finding.sentence in printed for finding in results.findings)
    assert "−" in printed
