import re
from html import unescape

import pytest

from analysis.simulated import rehearsal
from humanlab_core.design.spec import Spec
from humanlab_core.design.spec_parsing import study_design
from humanlab_core.planner.plans import plan, quick_precision
from humanlab_core.readers.own_materials import Uploads, materials_from
from questionnaire.models import Study
from questionnaire.studies import editing
from tests.support.builder import Builder, picture_files, saved
from tests.support.forms import Forms
from tests.support.students import Student

pytestmark = pytest.mark.usefixtures("quick_plans")


def link(page, text):
    return unescape(re.search(rf'href="([^"]*)"[^>]*>{text}', page)[1])


def use(client, page, **typed):
    """Presses the button under the plan, and gives the page that it leads to."""
    assert '<button form="planner" name="use">' in page
    form = next(form for form in Forms(page).forms if form.id == "planner")
    send = client.post if form.posts else client.get
    return send(form.address, form.values | typed | {"use": ""}, follow=True)


def margin(students, **keys):
    spec = Spec.from_preset(slug="s", title="S", **keys)
    return f"±{quick_precision(spec, students)[0].margin:.2f}"


def test_the_page_plans_the_design_that_was_typed(client, sign_in):
    sign_in()
    typed = {"preset": "precise", "expected_students": 80, "sizes": "5; 10", "width": 0.1}
    response = client.get("/planner/", typed | {"tasks": ["SSS", "SSD"]})
    page = response.content.decode()
    assert margin(80, preset="precise", sizes=[5, 10], tasks=["SSS", "SSD"]) in page
    assert f"{response.context['plan'].needed.students} students" in page
    assert "cannot test the claim" in page


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"expected_students": 1}, "from 2 to 100000"),
        ({"sizes": "3, five"}, "Use a whole number"),
        ({"shown_preset": "class", "probes": ""}, "Fill this in"),
        ({"width": "nan"}, "Enter a number"),
        ({"preset": "pilot", "students_per_side": 2}, "one student sits both sides"),
        ({"sizes": "99, 100", "probes": 50, "students_per_side": 20, "learner": "interval"}, None),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_is_kept(client, sign_in, typed, message):
    sign_in()
    page = client.get("/planner/", {"expected_students": 5000} | typed).content.decode()
    assert (message or "the planner takes at most") in page
    assert all(f'value="{value}"' in page for value in typed.values())


def test_the_fragment_lets_bad_values_fall_to_the_presets(client, sign_in):
    sign_in()
    typed = {"preset": "precise", "expected_students": 90, "probes": 0, "sizes": "3,x", "a": "b"}
    fragment = client.get("/planner/precision/", typed).content.decode()
    assert margin(90, preset="precise") in fragment
    assert client.get(link(fragment, "Open the planner")).context["spec"].probes == 10
    assert margin(45, preset="class") in client.get("/planner/precision/").content.decode()


def test_the_fragment_takes_empty_menus_to_mean_no_task(client, sign_in):
    sign_in()
    fragment = client.get("/planner/precision/", {"tasks": ["", ""], "rademacher": ["RW", ""]}).text
    assert "know rademacher complexity to" in fragment


@pytest.mark.parametrize(
    ("typed", "cause"),
    [({"tasks": ["SSS", "LEGS"]}, "rules are complete"), ({"rademacher": ["RP"]}, "own pictures")],
)
def test_the_fragment_gives_no_estimate_for_tasks_that_it_cannot_simulate(
    client, sign_in, typed, cause
):
    sign_in()
    fragment = client.get("/planner/precision/", typed).text
    assert cause in fragment
    assert "±" not in fragment


def test_no_margin_is_promised_where_most_points_get_no_interval(client, sign_in):
    sign_in()
    typed = {"preset": "precise", "expected_students": 32}
    fragment = client.get("/planner/precision/", typed).text
    assert "no interval</b>. For one at every point, you need 56 students" in fragment
    assert "±" not in fragment
    page = client.get("/planner/", typed).text
    assert "Most points of stability will get no interval" in page
    assert "is known to" not in page


def test_a_study_is_planned_whole_with_its_own_rule_and_pictures(client, sign_in):
    spec = study_design(
        pictures="set",
        rules=[{"name": "LEGS", "domain": "pictures", "attribute": "legs", "low": 2}],
        tasks=["LEGS"],
        rademacher=[],
        recall=True,
        filler_questions=30,
        completion_url="https://lab.example/s3cret",
    )
    uploads = Uploads(pictures=picture_files())
    editing.create_study(spec, uploads, by=sign_in())
    fragment = client.get("/planner/precision/", {"study": "plan"}).text
    page = client.get(link(fragment, "Open the planner"))
    assert page.context["spec"] == spec
    materials = materials_from(spec, uploads)
    assert page.context["plan"] == plan(spec, 300, materials=materials)
    assert "s3cret" not in fragment + page.text
    assert str(spec.seed) not in fragment + page.text


def test_an_outsider_cannot_plan_a_study(client, sign_in, make_study):
    make_study()
    sign_in(make_study("other"))
    for path in "/planner/", "/planner/precision/":
        assert client.get(path, {"study": "small"}).status_code == 404


def test_make_a_study_keeps_the_plan_and_what_was_typed_since(client, sign_in):
    sign_in()
    typed = {"preset": "precise", "expected_students": 45, "sizes": "4, 8", "recall": "on"}
    page = client.get("/planner/", typed | {"rademacher": ""}).text
    seeds = set()
    for _ in range(2):
        Builder(client, use(client, page, probes=7)).send(title="Plan")
        seeds.add(saved().spec.seed)
    keys = {"expected_students": 45, "sizes": [4, 8], "recall": True, "rademacher": [], "probes": 7}
    assert saved().spec == study_design(
        preset="precise", slug="plan-2", seed=saved().spec.seed, **keys
    )
    assert len(seeds) == 2


@pytest.mark.parametrize("frozen", [False, True])
def test_a_plan_goes_back_to_its_study_or_to_a_copy(client, sign_in, make_study, frozen):
    study = make_study(contact="Room 12")
    if frozen:
        Student(study).go_to("instructions")
    sign_in()
    page = client.get("/planner/", {"study": "small", "preset": "precise"}).text
    assert use(client, page, study_seconds="soon").context["form"].errors["study_seconds"]
    form = use(client, page, study_seconds=33)
    assert saved().spec.probes == 1
    Builder(client, form).send()
    spec = saved().spec
    assert (spec.slug, spec.probes) == ("small-copy" if frozen else "small", 10)
    assert (spec.contact, spec.sizes, spec.study_seconds) == ("Room 12", [5], 33)


def test_a_rehearsal_fills_a_copy_and_leaves_the_study_alone(
    client, sign_in, make_study, monkeypatch
):
    monkeypatch.setattr(rehearsal, "MOST_BLOCKS", 30)
    study = make_study(state="draft")
    user = sign_in(study)
    assert client.get("/studies/small/rehearse/").status_code == 405
    assert client.post("/studies/small/rehearse/").url == "/studies/small-rehearsal/"
    copy = Study.objects.get(memberships__user=user, slug="small-rehearsal")
    assert copy.spec.rehearsal
    assert copy.participants.exclude(finished_at=None).count() == 6
    study.refresh_from_db()
    assert (study.state, study.frozen) == ("draft", False)


def test_an_outsider_cannot_rehearse(client, sign_in, make_study):
    make_study()
    sign_in(make_study("other"))
    assert client.post("/studies/small/rehearse/").status_code == 404
    assert Study.objects.count() == 2


def test_the_page_starts_from_the_class_preset_and_calls_its_learner_made_up(client, sign_in):
    sign_in()
    page = client.get("/planner/")
    planned = page.context["plan"]
    assert (planned.preset, planned.students, planned.learner) == ("class", 45, "forgetful")
    assert "made-up learner “forgetful”" in page.text
    assert "4 sets of random labels" in page.text
    for cell, task in zip(planned.precision, planned.pooled, strict=True):
        assert task.margin < cell.margin
        assert f"±{task.margin:.3f}" in page.text or task.measure == "rademacher_abs"
    assert "Overfitting" in page.text
    assert "absolute" not in page.text


def test_an_experiment_is_forecast_by_its_contrasts_and_not_by_claims(client, sign_in):
    sign_in()
    typed = {"preset": "class", "tasks": ["SSS"], "rademacher": [""], "sizes": "5"}
    typed |= {"condition0-name": "a", "condition1-name": "b", "condition1-filler_questions": 0}
    fragment = client.get("/planner/precision/", typed).text
    assert re.search(r"0\.\d\d</b> in error, or <b>0\.\d\d</b> in stability", fragment)
    page = client.get("/planner/", typed).text
    assert "Detectable difference" in page
    assert "Power" not in page
