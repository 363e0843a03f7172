"""A study that closes by itself. No timer runs here, as after a restart."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse

from humanlab.server import housekeeping
from humanlab_core.design.spec_parsing import SpecError
from humanlab_core.readers.study_file import read_study_file, write_study_file
from questionnaire.accounts import audit
from questionnaire.models import Study
from questionnaire.studies import editing
from tests.support.students import Student

BY = audit.COMMAND_LINE
CLOSES_AT = "2027-03-01T18:00:00+01:00"
CLOSING = datetime(2027, 3, 1, 17, tzinfo=UTC)


@pytest.fixture
def study(make_study, time_machine):
    time_machine.move_to(CLOSING - timedelta(seconds=1), tick=False)
    return make_study(closes_at=CLOSES_AT)


def read(value):
    return read_study_file(f'slug = "a"\ntitle = "A"\ncloses_at = {value}'.encode(), "a.toml")


@pytest.mark.parametrize("value", [CLOSES_AT, f'"{CLOSES_AT}"', "2027-03-01 17:00:00Z"])
def test_a_study_file_holds_it(value):
    spec = read(value)
    assert spec.closing_time == CLOSING
    assert read_study_file(write_study_file(spec).encode(), "a.toml") == spec


@pytest.mark.parametrize("value", ["2027-03-01T18:00:00", "2027-03-01", '"2027-03-01 18:00"'])
def test_a_time_with_no_zone_is_asked_about(value):
    with pytest.raises(SpecError, match="which time zone"):
        read(value)


@pytest.mark.parametrize("value", ["18:00:00", '"Friday"', "5", "true", "[]"])
def test_anything_else_is_shown_an_example(value):
    with pytest.raises(SpecError, match="such as 2027"):
        read(value)


@pytest.mark.parametrize("first", ["newcomer", "answer", "staff", "command", "timer"])
def test_whoever_comes_first_finds_it_closed(study, first, time_machine, sign_in, client):
    student = Student(study).go_to("classify")
    sign_in(study)
    time_machine.move_to(CLOSING + timedelta(hours=5))
    if first == "newcomer":
        assert Student(study).page.step == "closed"
    elif first == "answer":
        assert student.post(student.form()).step == "closed"
        assert student.block.responses is None
    elif first == "staff":
        assert "<h2>Closed</h2>" in client.get(reverse("room", args=[study.slug])).text
    elif first == "command":
        assert editing.find_study(study.slug).is_closed
    else:
        housekeeping.close()
    assert Study.objects.get().is_closed
    assert study.audit_entries.get(detail="closed").at == CLOSING


def test_it_opens_again_only_with_a_later_time(study, time_machine, sign_in, client):
    student = Student(study).go_to("classify")
    time_machine.move_to(CLOSING + timedelta(hours=5))
    sign_in(study)
    reply = client.post(reverse("study_state", args=[study.slug]), {"state": "open"}, follow=True)
    assert "closing time has passed" in reply.text
    study = editing.update_study(study, replace(study.spec, contact="Ask me"), by=BY)
    with pytest.raises(SpecError, match="has passed"):
        editing.update_study(study, replace(study.spec, closes_at="2026-03-02T18:00:00Z"), by=BY)
    later = replace(study.spec, closes_at="2027-03-02T18:00:00+01:00")
    editing.set_state(editing.update_study(study, later, by=BY), "open", by=BY)
    assert student.finish().row.finished_at
    assert "2027-03-02 18:00 (UTC+01:00)" in Student(study).page.html


def test_a_copy_does_not_inherit_it(study):
    assert editing.copy_study(study, by=BY).spec.closing_time is None
