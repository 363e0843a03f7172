import numpy as np
import pytest

from humanlab_core.design.spec import Spec
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.theory.luck import lucky_student
from humanlab_core.trials.table import Trials


def trials_of(*rows):
    """Each row is a student, a kind of trial, their answers (the truth is 1), and `included`."""
    flat = [(who, kind, answer, kept) for who, kind, answers, kept in rows for answer in answers]
    who, kind, response, included = zip(*flat, strict=True)
    ones = [1] * len(flat)
    return Trials.from_columns(
        **dict.fromkeys(["task", "n", "draw", "label"], ones),
        side=["full"] * len(flat),
        kind=kind,
        participant=who,
        probe=range(len(flat)),
        response=response,
        included=included,
    )


def test_only_those_who_answered_the_most_probes_are_compared():
    luck = lucky_student(
        trials_of(
            ("a", "stability", [1, 1, -1], True),
            ("a", "recall", [1, 1, 1], True),
            ("b", "stability", [1, -1, -1], True),
            ("b", "rademacher", [1] * 5, True),
            ("dropout", "stability", [1, 1], True),
            ("excluded", "stability", [1, 1, 1], False),
        )
    )
    assert (luck.students, luck.questions, luck.left_out) == (2, 3, 1)
    assert (luck.best, luck.students_at_best) == (2, 1)
    assert (luck.chance, luck.guessers_at_best) == (0.75, 1)
    assert luck.best_by_guessing == (63 + 48 + 15) / 64


def test_no_probes_give_no_lucky_student():
    assert lucky_student(trials_of(("a", "rademacher", [1], True))) is None


def test_classes_of_guessers_reach_the_predicted_best():
    spec = Spec.from_preset(slug="s", title="S", preset="precise", tasks=["SNS"], rademacher=["RN"])
    classes = [lucky_student(simulate_trials(spec, 40, "guesser", seed)) for seed in range(200)]
    bests = [luck.best for luck in classes]
    assert np.mean(bests) == pytest.approx(classes[0].best_by_guessing, abs=0.15)  # 3 s.e.
