"""New study as a browser without scripts sees it."""

import json
from dataclasses import replace

import pytest

from humanlab_core.design.spec_parsing import study_design
from humanlab_core.planner.proposals import propose
from humanlab_core.readers.study_file import read_study_file
from questionnaire.models import Study
from tests.support.builder import saved, upload


def unnamed(spec):
    return replace(spec, slug="", title="", seed=0)


def test_the_first_screen_asks_two_things_and_says_what_they_give(first):
    screen = first.html.split('<details id="more">')[0]
    assert "How many students?" in screen
    assert "How many minutes?" in screen
    assert "<li>which rule is hardest" in screen
    assert "Do not expect" in screen


@pytest.mark.parametrize(("students", "minutes"), [(20, 12), (45, 7), (14, 10), (300, 60)])
def test_the_study_is_the_proposal_for_her_numbers(first, students, minutes):
    first.send(title="T", expected_students=students, minutes=minutes, open="")
    assert unnamed(saved().spec) == unnamed(propose(students, minutes).spec)
    assert saved().state == "open"


def test_updating_makes_no_study_and_spares_what_she_edited(first):
    page = first.send(minutes=12, study_seconds=50, propose="")
    assert (page.values["tasks"][:3], page.errors) == (["SSS", "SSD", ""], {})
    assert "Your design" in page.html
    assert not Study.objects.exists()
    page.send(title="T", minutes=60)
    assert unnamed(saved().spec) == unnamed(replace(propose(45, 60).spec, study_seconds=50))


def test_a_design_that_outruns_her_minutes_says_so(first):
    assert "and you have 22." in first.send(preset="precise", propose="").html


def test_another_preset_leaves_nothing_of_the_proposal_but_her_class(first):
    page = first.send(expected_students=70, minutes=7, propose="").send(preset="paper", propose="")
    page.send(title="T")
    assert unnamed(saved().spec) == unnamed(study_design(expected_students=70))
    page.send(title="T", preset="class")
    assert unnamed(saved().spec) == unnamed(propose(70, 7).spec)


def test_a_shortfall_is_read_before_the_study_is_made(first):
    page = first.send(title="T", minutes=2, open="")
    assert "No design for 45 students fits in 2 min" in page.html
    assert not Study.objects.exists()
    page.send(open="")
    assert saved().state == "open"


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("minutes", ""),
        ("minutes", "0"),
        ("minutes", "22.5"),
        ("expected_students", ""),
        ("expected_students", "²"),
        pytest.param("expected_students", "9" * 5000, id="huge"),
    ],
)
def test_a_number_that_cannot_be_read_gives_no_study_and_no_forecast(first, field, typed):
    page = first.send(title="Kept", **{field: typed}, open="")
    assert (list(page.errors), len(page.errors[field])) == ([field], 1)
    assert page.values["title"] == ["Kept"]
    assert "can tell" not in page.html
    assert not Study.objects.exists()


def test_the_fragment_brings_the_fields_that_follow(client, first):
    page = client.get("/new-study/length/", first.values | {"minutes": 60, "probes": 5})
    followed = json.loads(page.context["followed"])
    assert (followed["study_seconds"], followed["proposed_for"]) == (["120"], ["45 60"])
    assert "probes" not in followed


def test_more_parts_than_the_preset_has_room_for_are_named(first):
    tasks = ["SSS", "SSD", "SWS", "SWD", "SNS", "SND", *"ABCD"]
    rule = {"domain": "numbers", "attribute": "value", "low": 100}
    rules = {
        f"rule{place}-{key}": value
        for place, name in enumerate("ABCD")
        for key, value in (rule | {"name": name}).items()
    }
    assert "13 parts" in first.send(title="T", tasks=tasks, **rules).errors["rademacher_blocks"][0]


def test_a_file_with_no_preset_is_the_papers_and_nothing_is_proposed(first):
    page = first.send(study_file=upload("s.toml", "slug='s'\ntitle='S'"))
    assert "minutes" not in page.values
    page.send(expected_students=100)
    assert saved().spec == study_design(
        slug="s", title="S", seed=saved().spec.seed, expected_students=100
    )


def test_the_new_settings_go_to_a_study_file_and_back(client, first):
    edits = {"question_display": "together", "findings_error": "full_side", "rademacher_blocks": 2}
    first.send(title="T", describe_random_labels="on", **edits)
    spec = saved().spec
    assert unnamed(spec) == unnamed(
        study_design(preset="class", describe_random_labels=True, **edits)
    )
    text = client.get("/studies/t/study.toml").content
    assert unnamed(read_study_file(text, "t.toml")) == unnamed(spec)
    first.send(study_file=upload("t.toml", text)).send()
    assert unnamed(saved().spec) == unnamed(spec)
