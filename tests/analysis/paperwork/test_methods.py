import pytest

from analysis.paperwork.methods import methods_paragraph
from humanlab_core.design.spec import PRESETS, Spec
from humanlab_core.readers.own_materials import Uploads
from questionnaire.studies.editing import create_study
from questionnaire.studies.revealing import reveal
from tests.support.builder import norms
from tests.support.sitting import move, sit


@pytest.mark.both_databases
def test_the_paragraph_holds_the_real_settings_and_counts(make_study):
    study = make_study(tasks=["SSD"], study_seconds=45, min_filler_accuracy=0.5, language="it")
    sit(study)
    sit(study, right_sums=False)
    sit(study)
    sit(study, spoilt=True)
    sit(study, until="describe")
    sit(study, until="ready")
    paragraph = methods_paragraph(study)
    for phrase in (
        "in Italian",
        "6 participants took part, and 4 finished",
        "excluded 1 participant with under 50%",
        "Of 9 answered blocks, we left out 1",
        "from 1 draw with usable answers",
        "is from −4 to 4",
        "up to 45 s, answered 2 two-digit sums",
        "words on the reduced side, shapes on the full side",
    ):
        assert phrase in paragraph
    assert "simulated" not in paragraph


def test_it_says_what_is_simulated_and_nothing_of_what_was_left_out(make_study):
    paragraph = methods_paragraph(make_study(rehearsal=True, tasks=[], rademacher=["RN"]))
    assert paragraph.startswith("This study was a rehearsal, and its data is simulated.")
    assert "0 simulated participants" in paragraph
    assert "Stability" not in paragraph


def test_uploads_that_no_task_uses_are_not_said_to_be_sampled(db):
    spec = Spec(slug="s", title="S", tasks=["SSS"], rademacher=[], words="norms.csv")
    study = create_study(spec, Uploads(words=norms(40).encode()), by="test")
    assert "replacement, from 321 shapes." in methods_paragraph(study)


def test_the_paragraph_tells_what_a_class_did(make_study):
    paragraph = methods_paragraph(make_study(preset="class", **PRESETS["class"]))
    for phrase in (
        "n = 4, 10 or 25",
        "sat 4 blocks (words and shapes in turn)",
        "no item came twice",
        "classified the items one at a time without feedback. Where there was a rule, they then",
        "findings on error use the mean of the two sides",
        "as one cluster",
    ):
        assert phrase in paragraph
    assert "on the reduced side, shapes" not in paragraph


def test_it_names_no_step_that_was_not_there(make_study):
    study = make_study(filler_questions=0, tasks=[], describe_random_labels=False)
    paragraph = methods_paragraph(study)
    assert "s and classified the items without feedback." in paragraph
    assert not any(word in paragraph for word in ("filler", "described", "confidence"))


def test_it_counts_the_blocks_answered_after_the_reveal(make_study):
    study = make_study(tasks=["SSD"])
    sit(study)
    slow = sit(study, until="describe")
    assert "rules had been shown" not in methods_paragraph(study)
    reveal(study, by="test")
    move(slow, "done")
    paragraph = methods_paragraph(study)
    assert "Of 4 answered blocks, we left out 0" in paragraph
    assert "We left out 1 more for being answered after the rules had been shown." in paragraph


def test_it_describes_the_procedure_of_every_condition(make_study):
    hurried = {"name": "hurried", "study_seconds": 9, "finish_early": False, "filler_questions": 0}
    conditions = [hurried, {"name": "calm"}, {"name": "told", "instructions": "Find a rule."}]
    paragraph = methods_paragraph(make_study(study_seconds=45, conditions=conditions))
    assert "in “hurried” studied the examples for 9 s, classified" in paragraph
    assert "in “calm” and “told” studied the examples for up to 45 s, answered 2" in paragraph
    assert paragraph.count("Find a rule.") == 1


def test_training_with_feedback_is_told_and_no_clock_is(make_study):
    study = make_study(training="feedback", rounds=2, example_order="blocked")
    sit(study)
    paragraph = methods_paragraph(study)
    for phrase in "in 2 rounds", "blocked by group", "for 1.5 s", "Learning error":
        assert phrase in paragraph
    assert not any(phrase in paragraph for phrase in ("120 s", "out of view", "time in view"))


def test_only_the_contrasts_with_a_verdict_are_called_tested(make_study):
    conditions = [{"name": "few"}, {"name": "many", "filler_questions": 3}]
    study = make_study(rademacher=[], conditions=conditions)
    assert "The contrasts in stability and both sides’ error, over" in methods_paragraph(study)


@pytest.mark.parametrize("keys", [{"tasks": ["SHJ2"], "rademacher": []}, {"tasks": ["SSS"]}])
def test_the_page_lists_the_works_that_it_cites_and_no_other(make_study, sign_in, client, keys):
    sign_in(make_study(**keys))
    text, references = client.get("/studies/small/data/methods/").text.split("References")
    authors = "Shepard", "Vahdat", "Zhu"
    assert [name for name in authors if name in text] == [n for n in authors if n in references]
    assert sum(name in references for name in authors) == 2
