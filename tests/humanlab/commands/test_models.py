import json

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from humanlab import compare_models, replay
from humanlab_core.models.fitting import BUILT_IN
from tests.humanlab.commands.test_replay import EXPORT, TALKATIVE, run  # noqa: F401

COLUMNS = ["task", "model", "log_loss", "behind", "low", "high", "agreement", "answers", "best"]


def test_the_json_is_the_frame(run, tmp_path):  # noqa: F811
    (tmp_path / "mine.py").write_text(TALKATIVE)
    learners = ["--learner=mine.py:first", "--learner=noisy", "--learner=rule"]
    rows = json.loads(run("models", EXPORT, *learners, "--json"))
    with pytest.warns(UserWarning, match="`picture` was None"):
        frame = compare_models(EXPORT, {name: name for name in ("mine.py:first", "noisy")})
    assert list(rows[0]) == list(frame) == COLUMNS
    assert [row["log_loss"] for row in rows] == frame.log_loss.tolist()
    assert set(frame.model[frame.task == ""]) == {*BUILT_IN, "mine.py:first", "noisy"}
    assert "cannot tell" in run("models", EXPORT)


def test_a_classifier_is_judged_by_its_probabilities_as_a_function_is():
    def by_hand(examples, labels, questions):
        studied, asked = (
            [list(i.attributes.values()) for i in each] for each in (examples, questions)
        )
        if len(set(labels)) == 1:
            return labels[:1] * len(questions)
        return LogisticRegression().fit(studied, labels).predict_proba(asked)[:, 1]

    def labels_only(*block):
        return np.where(np.array(by_hand(*block)) > 0.5, 1, -1)

    models = {"given": LogisticRegression(), "by hand": by_hand, "labels": labels_only}
    with pytest.warns(UserWarning, match="`picture` was None"):
        table = compare_models(EXPORT, models).set_index(["task", "model"])
    loss = table.log_loss[""]
    assert loss["given"] == pytest.approx(loss["by hand"]) != loss["labels"]
    for each in replay(EXPORT, LogisticRegression()).agreement:
        assert table.agreement[each.task, "given"] == pytest.approx(each.estimate)


def test_a_list_of_versions_is_one_model():
    models = {"both": ["guesser", "nearest"], "nearest": "nearest"}
    loss = compare_models(EXPORT, models).set_index(["task", "model"]).log_loss["SSS"]
    assert loss["both"] == loss["nearest"]


def test_a_faulty_model_is_named_with_its_task_and_the_others_are_compared():
    def words_fail(examples, labels, questions):
        return [0.5 if item.name.endswith(".webp") else 1 / 0 for item in questions]

    models = {"broken": words_fail, "wild": lambda *block: [1.2] * len(block[2]), "ok": "nearest"}
    with pytest.warns(UserWarning, match="left out|picture"):
        table = compare_models(EXPORT, models)
    notes = "\n".join(table.attrs["notes"])
    assert "“broken” is left out of SWD" in notes
    assert "ZeroDivisionError" in notes
    assert "“wild” is left out of SSS: <lambda> gave the answer 1.2" in notes
    models_of = table.groupby("task").model.agg(set)
    assert models_of["SSS"] == {*BUILT_IN, "broken", "ok"}
    assert models_of["SWD"] == models_of[""] == {*BUILT_IN, "ok"}


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ([LogisticRegression()], "Give the models by name"),
        ({"rule": LogisticRegression()}, "built in"),
        ({"mine": []}, "mine is of type list"),
        ({"mine": 3}, "mine is of type int"),
        ({"mine": "nearst"}, "Did you mean `nearest`"),
        ({"mine": "chat:m"}, "--save"),
    ],
)
def test_a_wrong_kind_of_model_says_what_is_taken(models, message):
    with pytest.raises((TypeError, ValueError), match=message):
        compare_models(EXPORT, models)
