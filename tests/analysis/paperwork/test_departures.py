from dataclasses import replace

import pytest

from analysis.paperwork.departures import PAPER, departures
from humanlab_core.design.spec import ADMINISTRATIVE_KEYS, KEYS, PRESETS

RULE = {"name": "LONG", "domain": "words", "attribute": "length", "low": 9}
CHANGES = {
    "training": ({"training": "feedback"}, "a guess and then feedback"),
    "rounds": ({"training": "feedback", "rounds": 3}, "in 3 rounds"),
    "example_order": ({"training": "feedback", "example_order": "blocked"}, "blocked by group"),
    "preset": ({"preset": "pilot"}, "sat both sides"),
    "language": ({"language": "it"}, "model-translated"),
    "rehearsal": ({"rehearsal": True}, "simulated"),
    "sizes": ({"sizes": [4, 8]}, "was 4 or 8"),
    "tasks": ({"tasks": ["SNS"]}, "added numbers"),
    "task_order": ({"task_order": "shuffled"}, "shuffled for each draw"),
    "shuffle_features": ({"tasks": ["SHJ2"], "shuffle_features": True}, "at random for each draw"),
    "rademacher": ({"rademacher": []}, "had no task"),
    "rademacher_blocks": ({"rademacher_blocks": 4}, "sat 4 blocks with random labels"),
    "describe_random_labels": ({"describe_random_labels": False}, "gave no description"),
    "question_display": ({"question_display": "one_by_one"}, "one at a time"),
    "findings_error": ({"findings_error": "both_sides"}, "findings on error use the mean"),
    "probes": ({"probes": 10}, "10 probes"),
    "studied_probes": ({"studied_probes": 3}, "3 studied examples came unmarked"),
    "students_per_side": ({"students_per_side": 2}, "split into a floor"),
    "sampling": ({"sampling": "distinct"}, "without replacement"),
    "study_seconds": ({"study_seconds": 45}, "45 s, not 120 s"),
    "finish_early": ({"finish_early": True}, "early"),
    "filler_questions": ({"filler_questions": 1}, "had 1 question,"),
    "min_filler_accuracy": ({"min_filler_accuracy": 0.7}, "under 70%"),
    "recall": ({"recall": True}, "asked again"),
    "words": ({"words": "mine.csv"}, "own file of norms"),
    "struck_words": ({"words": "mine.csv", "struck_words": ["a", "b"]}, "struck out 2 words"),
    "pictures": ({"pictures": "mine.zip", "rademacher": ["RP"]}, "added pictures"),
    "rules": ({"rules": [RULE], "tasks": ["LONG"]}, "its own: LONG"),
    "conditions": (
        {"conditions": [{"name": "a", "study_seconds": 9}, {"name": "b"}]},
        "In “a”: Study time was 9 s",
    ),
    "instructions": ({"instructions": "Be quick."}, "instructions of its own"),
    "checks": ({"checks": [{"text": "?"}]}, "understood the instructions"),
    "questions": (
        {"questions": [{"name": "a", "text": "?", "kind": "text"}]},
        "optional questions",
    ),
    **{
        key: ({key: True}, "optional questions")
        for key in ("ask_age", "ask_gender", "ask_first_language", "ask_done_before")
    },
    "recruiter": ({"recruiter": "prolific"}, "on Prolific"),
}


def text_of(**keys):
    return " ".join(" ".join(part) for part in departures(replace(PAPER, **keys)).values())


def test_every_setting_of_the_design_has_been_thought_about():
    no_departure = {"slug", "seed", "word_column", "rating_column", "picture_scale"}
    no_departure |= {"sheet", "encoding", "attribute_columns"}
    no_departure |= set(ADMINISTRATIVE_KEYS)
    assert set(KEYS) - no_departure == CHANGES.keys()


@pytest.mark.parametrize(("keys", "phrase"), CHANGES.values(), ids=CHANGES)
def test_a_setting_is_listed_only_where_it_departs(keys, phrase):
    assert phrase in text_of(**keys)
    assert phrase not in text_of()


def test_the_standing_departures_are_listed_where_they_apply():
    for phrase in "own family", "VADER", "shuffled rounds", "letters", "1 to 5", "Zhu":
        assert phrase in text_of()
    shapes_alone = text_of(tasks=["SSS"], rademacher=[], sizes=[5])
    assert not any(phrase in shapes_alone for phrase in ("VADER", "shuffled rounds", "Zhu"))


def test_the_class_preset_is_never_set_beside_the_paper_in_silence():
    text = text_of(**PRESETS["class"])
    assert "45 s, not 120 s" in text
    assert "not directly comparable" in text
    assert "one page" not in text
    assert "one page" in text_of(**PRESETS["precise"])


def test_nothing_is_said_of_steps_that_a_study_lacks():
    text = text_of(filler_questions=0, tasks=[], describe_random_labels=False)
    assert "There was no filler" in text
    assert not any(phrase in text for phrase in ("filler had", "Confidence was"))
    # With one size and two tasks there are only two different blocks to sit.
    assert "sat 2 blocks" in text_of(rademacher_blocks=4, sizes=[5])
