import pytest

from analysis.simulated import classroom
from humanlab import demo
from humanlab_core.steps.sequence import minutes_needed
from questionnaire.models import Participant, Study
from tests.support.students import Student


@pytest.fixture(autouse=True)
def small_class(db, monkeypatch):
    monkeypatch.setitem(demo.DEMO, "expected_students", 6)


def test_it_makes_a_simulated_class_once_and_a_short_study_to_sit():
    demo.ensure_demo()
    demo.ensure_demo()
    looked_at, sat = Study.objects.order_by("slug")
    assert (looked_at.spec.preset, looked_at.spec.rehearsal) == ("class", True)
    assert looked_at.participants.exclude(finished_at=None).count() == 6
    assert minutes_needed(sat.spec) < 7
    assert Student(sat).finish().row.finished_at


def test_an_interrupted_start_leaves_no_half_class(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(classroom, "count_departure", interrupt)
        with pytest.raises(KeyboardInterrupt):
            demo.ensure_demo()
    assert not Participant.objects.exists()
    demo.ensure_demo()
    assert Participant.objects.exclude(finished_at=None).count() == 6


def test_a_researchers_own_study_called_demo_is_left_alone(make_study):
    own = make_study("demo")
    demo.ensure_demo()
    assert not own.participants.exists()
    assert Study.objects.get(slug="demo").revision == own.revision
