import sys
import warnings

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from humanlab.replaying import replay_recording
from humanlab_core.errors import InputError
from humanlab_core.stimuli.shapes import shape_domain


def test_one_scaled_neighbour_agrees_with_nearest_on_shapes_ties_aside(recording):
    shapes, place = recording.only(["SSS", "RS"]), shape_domain().index
    ours = replay_recording(shapes, "nearest").answers.responses
    theirs = replay_recording(shapes, make_pipeline(MinMaxScaler(), KNeighborsClassifier(1)))
    clear = []
    for block in shapes.blocks:
        for question in block.questions:
            apart = [abs(place[question] - place[each]) for each in block.studied.examples["items"]]
            clear.append(apart.count(min(apart)) == 1)
    assert sum(clear) > 150
    assert (ours == theirs.answers.responses)[clear].all()


def test_a_tree_reproduces_every_random_label(recording):
    found = replay_recording(recording.only(["RS"]), DecisionTreeClassifier())
    assert {c.estimate for c in found.results.estimates if c.measure == "rademacher"} == {1}
    assert found.details == {"one_label_blocks": 0}


@pytest.mark.parametrize("classifier", [LogisticRegression(), SVC])
def test_a_refused_sample_of_one_label_gets_that_label_and_is_counted(recording, classifier):
    words = recording.only(["SWD", "RW"])
    found = replay_recording(words, classifier)
    alike = [b for b in words.blocks if len(set(b.studied.examples["labels"])) == 1]
    assert found.as_dict()["one_label_blocks"] == len(alike) > 0
    assert f"In {len(alike)} of {len(words.blocks)} blocks" in found.results.warnings[0]
    for block in alike:
        assert set(found.answers.responses[block.rows]) == set(block.studied.examples["labels"])


def test_each_block_gets_a_fresh_copy_and_raw_attributes(recording):
    seen = []

    class Spy:
        def fit(self, values, labels):
            seen.append((hasattr(self, "used"), values.tolist(), labels.tolist()))
            self.used = True

        def predict(self, values):
            return np.ones(len(values))

    words = recording.only(["SWD"])
    replay_recording(words, Spy())
    for block, (used, values, labels) in zip(words.blocks, seen, strict=True):
        assert not used
        assert labels == block.studied.examples["labels"]
        assert [length for length, _ in values] == list(map(len, block.studied.examples["items"]))


def test_a_function_sees_items_and_no_label_or_rule(recording):
    def by_the_rule(examples, labels, questions):
        assert len(examples) == len(labels)
        for item in questions:
            assert set(vars(item)) == {"name", "attributes", "file"}
            assert (item.picture.size, list(item.attributes)) == ((224, 224), ["alpha"])
            yield 1 if item.attributes["alpha"] <= 0 else -1

    found = replay_recording(recording.only(["SSS"]), by_the_rule)
    assert (found.learner, found.unanswered) == ("by_the_rule", 0)
    assert {c.estimate for c in found.results.estimates if c.measure == "error"} == {0}


def test_a_function_that_gives_a_built_in_models_probabilities_gets_its_measures(recording):
    shapes = recording.only(["SSS"])
    built_in = replay_recording(shapes, "exemplar", seed=3)
    given = (built_in.answers.chances[block.rows] for block in shapes.blocks)
    own = replay_recording(shapes, lambda *block: next(given), seed=3)
    assert own.results.estimates == built_in.results.estimates


def test_a_function_that_tosses_a_coin_gives_each_answer_half_the_time(recording):
    found = replay_recording(recording, lambda examples, labels, questions: [0.5] * len(questions))
    assert (found.answers.responses == 1).mean() == pytest.approx(0.5, abs=0.06)


def test_none_is_unanswered_and_gives_no_estimate(recording):
    def words_only(examples, labels, questions):
        return [None if item.name.endswith(".webp") else 1 for item in questions]

    found = replay_recording(recording, words_only)
    assert found.unanswered == sum(item.endswith(".webp") for item in recording.named["item"])
    assert [each.task for each in found.agreement] == ["SWD", "RW"]
    assert {cell.task for cell in found.results.estimates} == {"SWD", "RW"}
    assert "In DARK, `picture` was None" in found.notes[1]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda count: 1 / 0, "failed on .*: ZeroDivisionError: division by zero"),
        (lambda count: sys.exit(3), "failed on .*: SystemExit"),
        (lambda count: [1], r"gave 1 answer to \d questions"),
        (lambda count: None, "gave None, and no list"),
        (lambda count: np.full(count, 1.5), "gave the answer 1.5 on"),
        (lambda count: [-0.5] * count, "gave the answer -0.5"),
        (lambda count: np.sign(np.arange(count) - 1), "gave both -1 and 0"),
        (lambda count: [True] * count, "gave the answer True"),
        (lambda count: ["A"] * count, "gave the answer 'A'"),
        (lambda count: [np.nan] * count, "gave the answer nan"),
        (lambda count: np.ones((count, 2)), r"gave the answer \[1.0, 1.0\]"),
    ],
)
def test_a_faulty_model_gets_the_block_and_the_cause(recording, answer, message):
    with pytest.raises(InputError, match=message) as raised:
        replay_recording(recording, lambda examples, labels, questions: answer(len(questions)))
    assert raised.match(r"block \d of student p\w{8} \(SSS, \d examples\)")


def test_a_classifier_that_fails_on_two_labels_is_not_excused(recording):
    with pytest.raises(InputError, match=r"KNeighborsClassifier failed on block .*n_neighbors"):
        replay_recording(recording, KNeighborsClassifier(9))


def test_warnings_are_gathered_into_one_note(recording):
    def grumbler(examples, labels, questions):
        warnings.warn("did not converge", stacklevel=1)
        return [1] * len(questions)

    words = recording.only(["RW"])
    [note] = replay_recording(words, grumbler).notes
    assert note.endswith(f"{len(words.blocks)} warnings. The first: UserWarning: did not converge")


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        ("nearst", "Did you mean `nearest`"),
        ("mine.py", "as in mine.py:model"),
        ("absent.py:f", "There is no file absent.py"),
        ("absent:f", "Cannot load absent: ModuleNotFoundError"),
        ("broken.py:f", "Cannot load broken.py: SyntaxError"),
        ("mine.py:g", "mine.py has no 'g'"),
        ("mine.py:f", "is of type int"),
    ],
)
def test_a_wrong_name_says_what_is_wrong(recording, tmp_path, monkeypatch, learner, message):
    (tmp_path / "mine.py").write_text("f = 1")
    (tmp_path / "broken.py").write_text("def f(")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    with pytest.raises(InputError, match=message):
        replay_recording(recording, learner)
