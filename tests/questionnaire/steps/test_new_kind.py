"""A new kind of step is one module, one template and its place in the timeline."""

import sys
from copy import deepcopy
from datetime import timedelta

import pytest
from django.utils import timezone

import humanlab_core.steps
from analysis.paperwork.pack_screens import chapters
from analysis.simulated import simulate
from humanlab_core.design import timeline
from humanlab_core.steps import sequence
from humanlab_core.steps.kind import Reading
from questionnaire.models import Participant
from questionnaire.models.answers import StepRecord
from tests.support.sitting import seat
from tests.support.students import Student

MODULE = """
from humanlab_core.steps.kind import Kind, Reading

class Mood(Kind):
    title = "Mood check"

    def seconds(self, spec, slot, n):
        return 30

    def page(self, scene, reading):
        return {"moods": ["calm", "tense"]}

    def read(self, scene, typed):
        if typed.get("mood") not in ("calm", "tense"):
            return Reading(typed, errors=["mood"])
        return Reading(typed, {"mood": typed["mood"]})

    def simulate(self, scene, student):
        return {"mood": str(student.rng.choice(["calm", "tense"]))}

KIND = Mood()
"""
TEMPLATE = """{% extends "student/step.jinja" %}
{% block lead %}<h1>How do you feel?</h1>{% endblock %}
{% block fields %}{% for mood in moods %}
<label><input type="radio" name="mood" value="{{ mood }}">{{ mood }}</label>
{% endfor %}{% endblock %}"""


@pytest.fixture
def study(make_study):
    """One block, so the new step comes once in each of its places."""
    return make_study(rademacher=[], rehearsal=True)


@pytest.fixture(params=["before_the_blocks", "in_a_block", "after_the_blocks"])
def add_mood(request, tmp_path, monkeypatch, settings):
    (tmp_path / "mood.py").write_text(MODULE)
    monkeypatch.setattr(
        humanlab_core.steps, "__path__", [*humanlab_core.steps.__path__, str(tmp_path)]
    )
    (tmp_path / "student").mkdir()
    (tmp_path / "student" / "mood.jinja").write_text(TEMPLATE)
    templates = deepcopy(settings.TEMPLATES)
    templates[1]["DIRS"] = [*templates[1]["DIRS"], tmp_path]
    settings.TEMPLATES = templates
    usual = getattr(timeline, request.param)
    yield lambda: monkeypatch.setattr(timeline, request.param, lambda *of: ("mood", *usual(*of)))
    sys.modules.pop("humanlab_core.steps.mood", None)
    humanlab_core.steps.kind_named.cache_clear()


@pytest.mark.both_databases
def test_it_is_sat_stored_and_erased(study, add_mood, time_machine):
    add_mood()
    time_machine.move_to(timezone.now(), tick=False)
    student = Student(study).go_to("mood")
    assert student.post(student.form() | {"mood": "odd"}).step == "mood"
    time_machine.shift(timedelta(seconds=7))
    form = student.form() | {"mood": "calm"}
    student.post(form)
    student.post(form | {"mood": "tense"})
    assert student.finish().row.finished_at
    assert StepRecord.objects.get().values == {"mood": "calm", "mood_seconds": 7}
    student.client.post(f"{student.address}/withdraw")
    assert not StepRecord.objects.exists()


def test_it_is_timed_previewed_and_shown_to_staff(study, add_mood, client, sign_in):
    minutes = sequence.minutes_needed(study.spec)
    add_mood()
    assert sequence.minutes_needed(study.spec) == pytest.approx(minutes + 0.5)
    sign_in(study)
    assert "mood check" in client.get("/studies/small/preview/").text
    page = [step.kind for step in sequence.steps(study.spec, "full")].index("mood") + 1
    assert "How do you feel?" in client.get(f"/studies/small/preview/{page}/").text
    captions = [caption for chapter in chapters(study) for caption, _ in chapter.screens]
    assert sum("Mood check" in caption for caption in captions) == 1
    Student(study).go_to("mood")
    seat(study)  # the Room lists the steps while someone is answering
    assert "Mood check" in client.get("/studies/small/room/").text


def test_it_is_simulated_directly_and_through_the_pages(study, add_mood, live_server):
    add_mood()
    simulate(study, 1)
    simulate(study, 1, url=live_server.url)
    assert Participant.objects.exclude(finished_at=None).count() == 2
    direct, through_pages = (record.values for record in StepRecord.objects.order_by("pk"))
    assert {direct["mood"], through_pages["mood"]} <= {"calm", "tense"}
    assert 5 < direct["mood_seconds"] <= 45


def test_it_may_have_several_pages(study, add_mood, monkeypatch):
    add_mood()
    mood = type(humanlab_core.steps.kind_named("mood"))
    monkeypatch.setattr(mood, "turns", lambda self, scene: 2)
    monkeypatch.setattr(
        mood,
        "read",
        lambda _, scene, typed: Reading(typed, {f"mood{scene.turn}": typed["mood"]}),
    )
    student = Student(study).go_to("mood")
    for turn, typed in (0, "calm"), (0, "tense"), (1, "tense"):
        assert student.page.step == "mood"
        student.post(student.form() | {"turn": turn, "mood": typed})
    assert student.page.step != "mood"
    assert StepRecord.objects.get().values.items() >= {"mood0": "calm", "mood1": "tense"}.items()
