from statistics import fmean

import pytest
from django.utils import timezone

from analysis.queries import trials_of
from analysis.simulated import direct, simulate
from humanlab_core.errors import InputError
from humanlab_core.stats.estimation import estimates
from humanlab_core.steps.sequence import steps
from questionnaire.models import Block
from questionnaire.seating import allocation

pytestmark = pytest.mark.both_databases


def values(study, measure):
    return {each.estimate for each in estimates(trials_of(study)) if each.measure == measure}


def record(study):
    """All that was answered, by seat and in order of arrival."""
    blocks = Block.objects.filter(participant__study=study).order_by("participant", "position")
    return list(
        blocks.values_list(
            *("participant__seat__draw__number", "participant__seat__side", "participant__step"),
            *("participant__excluded", "task", "sum_answers", "responses", "recall_responses"),
            *("description", "confidence", "spoilt"),
        )
    )


ORACLE = {"stability": 0, "error": 0, "training_error": 0, "rademacher": 1}


@pytest.mark.parametrize(
    ("preset", "learner", "expected"),
    [
        *((preset, "oracle", ORACLE) for preset in ("paper", "precise", "pilot")),
        ("paper", "memoriser", {"training_error": 0, "rademacher": 1}),
    ],
)
def test_learners_score_as_theory_says(make_study, preset, learner, expected):
    study = make_study(rehearsal=True, preset=preset, recall=True, sampling="distinct")
    assert simulate(study, 8, learner).finished == 8
    assert trials_of(study).frame.included.all()
    for measure, value in expected.items():
        assert values(study, measure) == {value}


def test_a_deterministic_learner_has_no_floor_though_examples_are_shuffled(make_study):
    study = make_study(rehearsal=True, preset="precise", tasks=["SSD", "SWD"], sizes=[4, 7])
    simulate(study, 8, "interval")
    assert values(study, "stability_floor") == {0}


def test_latecomers_take_the_seats_of_dropouts(make_study):
    study = make_study(rehearsal=True)
    attendance = simulate(study, 60, dropout=0.2)
    dropouts = study.participants.filter(finished_at=None)
    assert attendance.dropped_out == dropouts.count() == 60 - attendance.finished
    assert len({each.step for each in dropouts}) > 3
    assert not dropouts.filter(holds_seat=True).exists()
    assert attendance.replacements == 60 - study.seats.exclude(participants=None).count() >= 5
    for seat in study.seats.all():
        students = list(seat.participants.order_by("pk"))
        assert len(students) < 2 or students[0].silent_since < students[1].joined_at


def test_times_add_up_and_lie_in_the_past(make_study):
    study = make_study(rehearsal=True, finish_early=False, sizes=[25], recall=True)
    simulate(study, 6)
    for student in study.participants.all():
        seconds = student.instructions_seconds + sum(
            getattr(student.blocks.get(position=step.block), f"{step.kind}_seconds")
            for step in steps(study.spec, student.seat.side)[1:-1]
        )
        taken = (student.finished_at - student.joined_at).total_seconds()
        assert taken == pytest.approx(seconds, abs=0.1)
        assert student.finished_at < timezone.now()
    assert set(Block.objects.values_list("study_seconds", flat=True)) == {120}


def test_inattentive_students_show_it_in_every_way(make_study):
    study = make_study(rehearsal=True, filler_questions=10)
    simulate(study, 50)
    assert not Block.objects.exclude(description__startswith="Simulated student").exists()
    idle = Block.objects.filter(description__contains="no attention")

    def lead(measure):
        return fmean(map(measure, Block.objects.exclude(pk__in=idle))) - fmean(map(measure, idle))

    assert lead(lambda block: block.participant.wrong_sums) < -4
    assert lead(lambda block: block.filler_seconds) > 10
    assert lead(lambda block: block.confidence) > 1
    assert lead(lambda block: block.hidden_seconds) < -5


def test_a_seed_fixes_the_answers(make_study):
    studies = [make_study(slug, rehearsal=True) for slug in "abc"]
    for study, seed in zip(studies, (1, 1, 2), strict=True):
        simulate(study, 8, seed=seed, dropout=0.3)
    assert record(studies[0]) == record(studies[1]) != record(studies[2])


def test_a_second_run_brings_new_people(make_study):
    study = make_study(rehearsal=True, probes=30)
    simulate(study, 1, "guesser")
    simulate(study, 1, "guesser")
    assert values(study, "stability") != {0}


@pytest.mark.parametrize(
    ("learner", "keys"),
    [
        ("noisy", {"tasks": ["SSD", "SWS", "SNS"], "min_filler_accuracy": 0.8, "language": "it"}),
        ("oracle", {"preset": "pilot", "recall": True, "rademacher": []}),
        ("threshold", {"preset": "precise", "finish_early": False, "study_seconds": 1}),
    ],
)
def test_the_pages_give_the_same_answers_as_the_direct_way(
    transactional_db, live_server, make_study, learner, keys
):
    served, direct_way = (make_study(slug, rehearsal=True, **keys) for slug in "ab")
    attendance = simulate(served, 5, learner, dropout=0.3, url=live_server.url)
    assert attendance == simulate(direct_way, 5, learner, dropout=0.3)
    assert attendance.finished
    assert attendance.dropped_out
    assert record(served) == record(direct_way)


def test_a_wrong_address_is_explained(transactional_db, live_server, make_study):
    with pytest.raises(InputError, match="answered 404"):
        simulate(make_study(rehearsal=True), 2, url=f"{live_server.url}/elsewhere")


def test_it_rests_only_while_another_class_is_at_work(make_study, monkeypatch):
    rests = []
    monkeypatch.setattr(direct.time, "sleep", rests.append)
    study = make_study(rehearsal=True)
    simulate(study, 2)
    assert not rests
    allocation.join(make_study("live"), token="someone", now=timezone.now())
    simulate(study, 2)
    assert len(rests) >= 2


@pytest.mark.parametrize(
    ("keys", "arguments", "message"),
    [
        ({"rehearsal": False}, {}, "is a real study"),
        ({"state": "closed"}, {}, "Open it first"),
        ({}, {"students": 0}, "`students`"),
        ({}, {"dropout": 20}, "`dropout`: Use a number from 0 to 1"),
        ({}, {"learner": "orcale"}, "Did you mean `oracle`"),
        ({}, {"url": "localhost:8000"}, "`url`"),
    ],
)
def test_a_refusal_names_the_cause_and_seats_nobody(make_study, keys, arguments, message):
    study = make_study(**{"rehearsal": True} | keys)
    with pytest.raises(InputError, match=message):
        simulate(study, **{"students": 2} | arguments)
    assert not study.draws.exists()
