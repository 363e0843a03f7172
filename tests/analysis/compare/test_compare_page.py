from html import unescape

import pytest

from analysis.compare.origins import trials_to_pool
from analysis.models import Comparison
from humanlab_core.reporting.results import analyse
from humanlab_core.trials.combining import combine
from questionnaire.accounts import people
from questionnaire.seating.withdrawal import withdraw
from questionnaire.studies.editing import delete_study
from tests.support.forms import Forms

BOTH = "/compare/?study=new&study=old"


@pytest.fixture
def classes(taught, sign_in):
    old, new = taught("old"), taught("new", study_seconds=30)
    user = sign_in(old)
    people.set_role(new, user, "researcher", by="test")
    return old, new, user


def save(client, address, title="Two years"):
    button = Forms(client.get(address).text, address).button_called("Save it")
    return client.post(button.address, button.body({"title": title}), follow=True)


def students(page):
    return {group.name: group.students for group in page.context["results"].groups}


def test_the_page_gives_the_commands_numbers_and_says_what_they_cannot_show(client, classes):
    page = client.post("/compare/choose/", {"study": ["new", "old"]}, follow=True)
    assert page.context["results"] == analyse(combine(map(trials_to_pool, classes[:2])), "study")
    assert "Classes are not assigned by chance" in page.text
    assert "Seconds to study: 45 in old; 30 in new." in page.text
    figure = client.get(f"{BOTH}&first=new&download=groups.svg")
    assert figure["Content-Disposition"] == 'attachment; filename="groups.svg"'
    assert "old minus new" in figure.text


@pytest.mark.usefixtures("blank_figures")
def test_a_saved_comparison_follows_renaming_and_withdrawal(client, classes):
    old, new, _ = classes
    address = save(client, f"{BOTH}&first=new", "<b>Two\0years</b>").redirect_chain[-1][0]
    old.slug = "older"
    old.save()
    withdraw(new, [new.participants.first().pk], by="test")
    page = client.get(address)
    assert list(students(page).items()) == [("new", 3), ("older", 4)]
    assert "&lt;b&gt;Two years&lt;/b&gt;</span></h1>" in page.text


@pytest.mark.parametrize("how", ["leaving the team", "deletion"])
@pytest.mark.usefixtures("blank_figures")
def test_a_study_that_she_cannot_open_is_left_out(client, classes, how):
    _, new, user = classes
    address = save(client, f"{BOTH}&first=new").redirect_chain[-1][0]
    if how == "deletion":
        delete_study(new, by="test")
    else:
        people.set_role(new, user, None, by="test")
    for each in address, BOTH:
        page = client.get(each)
        assert page.context["results"].estimates == analyse(trials_to_pool(classes[0])).estimates
        assert "Left out: 1 study" in page.text
        assert "Of new" not in page.text
        assert client.get(f"{each}&download=groups.svg").status_code == 404


@pytest.mark.usefixtures("blank_figures")
def test_a_saved_comparison_is_its_owners_alone(client, classes, sign_in):
    address = save(client, BOTH).redirect_chain[-1][0]
    assert "You have a comparison called" in save(client, BOTH).text
    assert "Give it a name" in save(client, BOTH, " ").text
    saved, owner = Comparison.objects.get(), classes[2]
    sign_in(classes[0], "admin")
    assert client.get(address).status_code == 404
    client.post("/compare/remove/", {"saved": saved.pk})
    assert Comparison.objects.exists()
    client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    client.post("/compare/remove/", {"saved": saved.pk})
    assert not Comparison.objects.exists()


def own_rule(low):
    rule = {"name": "BIG", "title": "Big", "domain": "numbers", "attribute": "value", "low": low}
    return {"tasks": ["BIG"], "rules": [rule]}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"rehearsal": True}, "b is simulated and a is not"),
        (own_rule(170), "The task BIG has two different rules"),
        ({"sizes": [7, 9]}, "a and b have no cell in common"),
    ],
)
def test_studies_that_do_not_belong_together_are_refused(client, taught, sign_in, keys, cause):
    taught("a", 2, **own_rule(160))
    taught("b", 2, **keys)
    sign_in()
    page = client.get("/compare/?study=a&study=b")
    assert cause in unescape(page.text)
    assert "<svg" not in page.text
    assert page.text.count(" checked") == 2
    assert ('id="by-none"' in page.text) == ("no cell" in cause)


@pytest.mark.usefixtures("blank_figures")
def test_a_mistyped_address_still_gives_the_page(client, classes):
    for query in "upload=x", "study=%00", "study=old&by=x&first=x", "first=":
        assert "Compare</button>" in client.get(f"/compare/?{query}").text, query
