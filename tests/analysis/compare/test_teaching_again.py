from dataclasses import replace

import pytest

from analysis.compare.origins import trials_to_pool
from analysis.courses.teaching_again import earlier_classes, next_class
from humanlab_core.reporting.results import analyse
from humanlab_core.trials.combining import combine
from questionnaire.accounts import people
from questionnaire.models import Study
from questionnaire.seating.withdrawal import withdraw
from questionnaire.studies import editing, opening
from tests.support.forms import Forms
from tests.support.sitting import sit


def buttons(client, study):
    address = f"/studies/{study.slug}/design/"
    return {button.label: button for button in Forms(client.get(address).text, address).buttons}


def teach(study, user, seeds, **changes):
    made = next_class(study, by=user)
    made = editing.update_study(made, replace(made.spec, **changes), by=user)
    editing.set_state(made, "open", by=user, seen=opening.warnings(made))
    for seed in seeds:
        sit(made, seed)
    return made


def test_one_press_makes_the_next_class_with_the_same_admins(client, taught, sign_in):
    study = taught("course", 1)
    lecturer, _, assistant = (sign_in(study, role) for role in ("admin", "researcher", "admin"))
    offered = buttons(client, study)
    assert "Copy" not in offered
    page = client.post(offered["Teach it again"].address, follow=True)
    made = Study.objects.get(slug="course-class-2")
    assert (made.title, made.state, made.frozen) == ("Of course (class 2)", "draft", False)
    assert made.spec.seed != study.spec.seed
    assert replace(made.spec, slug="course", title="Of course", seed=study.spec.seed) == study.spec
    team = set(made.memberships.values_list("user", "role"))
    assert team == {(lecturer.pk, "admin"), (assistant.pk, "admin")}
    assert f"Its team is you and {lecturer.username}" in page.text
    assert "Teach it again" not in buttons(client, made)
    third = next_class(made, by=lecturer)
    assert (third.slug, third.title) == ("course-class-3", "Of course (class 3)")


def test_a_researcher_cannot_make_herself_admin_of_the_next_class(client, taught, sign_in):
    study = taught("course", 1)
    sign_in(study, "researcher")
    assert "Teach it again" not in buttons(client, study)
    assert client.post("/studies/course/teach-again/").status_code == 403
    assert Study.objects.count() == 1


@pytest.fixture
def course(taught, sign_in):
    first = taught("course")
    user = sign_in(first, "admin")
    second = teach(first, user, range(100, 104), sizes=[3, 5, 7])
    return first, second, teach(second, user, range(200, 204), sizes=[3, 5]), user


def test_the_dashboard_shows_earlier_classes_at_its_own_sizes(client, course):
    address = "/studies/course-class-3/"
    assert "in grey" not in client.get(address).text
    page = client.get(f"{address}?earlier=shown&curves=open")
    pooled = analyse(combine(map(trials_to_pool, course[:2]))).estimates
    shown = page.context["earlier"].summary.results.estimates
    assert shown == [cell for cell in pooled if cell.n != 7] != pooled
    for words in (
        "8 students of 2 earlier",
        "Grey: earlier",
        "Dotted: the earlier",
        "designs differ",
    ):
        assert words in page.text
    assert "With earlier classes" not in client.get("/studies/course/").text


@pytest.mark.usefixtures("blank_figures")
def test_a_withdrawal_or_leaving_a_team_reaches_an_open_dashboard(client, course):
    first, second, third, user = course
    address = "/studies/course-class-3/?earlier=shown"

    def refreshed(page):
        return client.get(address, headers={"X-Version": page.context["version"]})

    page = client.get(address)
    assert refreshed(page).status_code == 204
    withdraw(first, [first.participants.first().pk], by="test")
    page = refreshed(page)
    assert "7 students of 2 earlier classes" in page.text
    people.set_role(second, user, None, by="test")
    assert "3 students of 1 earlier class." in refreshed(page).text
    people.set_role(second, user, "admin", by="test")
    editing.delete_study(first, by="test")
    assert list(earlier_classes(third, user)) == [second]


def test_simulated_classes_never_stand_behind_real_ones(client, taught, sign_in):
    rehearsal = taught("trial", 2, rehearsal=True)
    user = sign_in(rehearsal, "admin")
    assert "Copy for real students" in buttons(client, rehearsal)
    assert next_class(rehearsal, by=user).spec.rehearsal
    real = teach(rehearsal, user, (5, 6), rehearsal=False)
    page = client.get(f"/studies/{real.slug}/?earlier=shown")
    assert "cannot be shown. trial is simulated" in page.text
