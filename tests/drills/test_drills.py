"""Each drill in short form. `python -m benchmarks.drills` runs them at full size."""

from contextlib import closing

import pytest

from benchmarks.connection import Address
from benchmarks.drills.audit import faults_in
from benchmarks.drills.catalogue import DRILLS
from benchmarks.drills.classroom import Size, in_class
from benchmarks.drills.rig import rig
from tests.support.drills import run_drill

SHORT = Size(students=6, pause=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("name", DRILLS)
def test_no_acknowledged_answer_is_lost(name):
    figures = run_drill(DRILLS[name](SHORT))
    assert figures["answers_checked"] >= 12 * SHORT.students  # consent, instructions, two blocks


@pytest.mark.slow
def test_the_audit_finds_each_kind_of_damage():
    async def sit(lab):
        async with in_class(lab, Size(students=4, pause=0)) as room:
            pass
        return room.tally.answers

    def faults_after(change):
        with closing(lab.connect()) as database, database:
            database.execute(f"UPDATE questionnaire_{change}")
        return " ".join(faults_in(lab, answers))

    with rig("sqlite") as lab:
        answers = run_drill(sit(lab))
        assert faults_in(lab, answers) == []
        assert "asked again" in faults_in(lab, answers + answers[:1])[0]
        assert "`filler` is lost" in faults_after("block SET sum_answers = '[1]'")
        assert "`classify` is lost" in faults_after("block SET responses = NULL")
        assert "`describe` is lost" in faults_after("block SET description = 'another'")
        assert "half written" in faults_after("participant SET step = step - 1")
        assert "mixes conditions" in faults_after("seat SET condition = 'other' WHERE id = 1")
        assert "given twice" in faults_after("participant SET holds_seat = 0, seat_id = 1")
        assert "`consent` is lost" in faults_after("participant SET token = id")


@pytest.mark.slow
def test_the_audit_finds_a_changed_guess():
    async def sit(lab):
        async with in_class(lab, Size(students=1, pause=0), keys='training = "feedback"') as room:
            pass
        return room.tally.answers

    with rig("sqlite") as lab:
        answers = run_drill(sit(lab))
        with closing(lab.connect()) as database, database:
            database.execute("UPDATE questionnaire_guess SET response = -response WHERE id = 2")
        assert faults_in(lab, answers) == ["an acknowledged `train` is lost or changed"]


def test_load_stays_on_this_computer():
    assert Address.of("http://127.0.0.1:81/j/A") == ("127.0.0.1", 81, None)
    with pytest.raises(SystemExit, match="this computer only"):
        Address.of("http://lab.invalid/j/A")  # only parsed
