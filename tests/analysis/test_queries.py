import pytest

from analysis.queries import attempts, trials_of
from questionnaire.models import Block
from tests.support.sitting import sit, untidy_class
from tests.support.trials import TrialRow, trial_rows

pytestmark = pytest.mark.both_databases


def rows_read_slowly(study):
    for block in Block.objects.filter(participant__study=study):
        student = block.participant
        draw = student.seat.draw
        for kind, prefix in (block.kind, ""), ("recall", "recall_"):
            for place, response in enumerate(getattr(block, f"{prefix}responses") or []):
                questions = getattr(block, f"{prefix}questions")
                label = questions["labels"][place]
                yield TrialRow(
                    "studied" if place in questions.get("studied", ()) else kind,
                    *(block.task, draw.n, draw.pk, block.side, student.pk, place + 1),
                    *(label, response, not (block.spoilt or student.excluded), student.seat_id),
                    *(attempts(study).get(student.pk, 0), block.spoilt),
                )


@pytest.mark.parametrize("preset", ["paper", "precise", "pilot"])
def test_the_rows_are_the_stored_answers_of_this_study_alone(make_study, preset):
    sit(make_study("other"))
    asked = {"recall": True, "studied_probes": 3 * (preset != "paper")}
    study = make_study(preset=preset, sizes=[2, 5], min_filler_accuracy=0.5, **asked)
    untidy_class(study, 8)
    assert sorted(trial_rows(study)) == sorted(rows_read_slowly(study))
    assert 0 < trials_of(study).frame.included.sum() < len(trials_of(study))


def test_a_study_with_no_answers_has_an_empty_table(make_study):
    study = make_study()
    assert len(trials_of(study)) == 0
    sit(study, until="classify")
    assert list(trial_rows(study)) == []
