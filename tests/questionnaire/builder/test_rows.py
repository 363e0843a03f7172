from humanlab_core.planner import differences, power
from tests.support.builder import Builder, saved

ROWS = {
    "condition0-name": "Long",
    "condition0-instructions": "Take\r\nyour time.",
    "condition1-name": "Short",
    "condition1-study_seconds": "20",
    "condition1-finish_early": "False",
    "condition1-filler_questions": "0",
    "check0-text": "Notes?",
    "check0-choices": "Yes, a few\r\n\r\nNo ",
    "check0-answer": "no",
    "check0-explanation": "No notes.",
    "question0-name": "Hours slept",
    "question0-text": "How long did you sleep?",
    "question0-high": "24",
}


def test_rows_are_saved_and_survive_saving_again(client, first):
    first.send(title="T", ask_age="on", **ROWS)
    spec = saved().spec
    assert spec.conditions == [
        {"name": "Long", "instructions": "Take\nyour time."},
        {"name": "Short", "study_seconds": 20, "finish_early": False, "filler_questions": 0},
    ]
    assert spec.checks[0]["choices"] == ["Yes, a few", "No"]
    assert [(q.name, q.high) for q in spec.closing_questions] == [("age", 120), ("hours_slept", 24)]
    page = Builder.at(client, saved())
    page.send()
    assert page.went_to
    assert saved().spec == spec


def test_a_faulty_row_opens_its_fold_and_keeps_what_was_typed(first):
    typed = ROWS | {"condition1-name": "", "question0-kind": "choice"}
    page = first.send(title="T", **typed)
    assert page.open_folds == ["conditions", "questions"]
    assert 'id="id_condition1-name_error"' in page.html
    assert "at least two Choices" in page.html
    assert "Add a second" not in page.html
    page.send(**{"condition1-name": "Short", "question0-kind": "number"})
    assert saved().spec.condition_names == ["Long", "Short"]


def test_the_planner_plans_the_conditions_and_hands_back_their_texts(client, first, monkeypatch):
    monkeypatch.setattr(differences, "MOST_CLASSES", 10)
    monkeypatch.setattr(power, "WORK", 50_000)
    first.send(title="T", tasks=["SSS"], rademacher=[""], sizes="4", **ROWS)
    study = saved()
    asked = {"study": study.slug, "expected_students": 60}
    assert "between the 2 conditions" in client.get("/planner/", asked).text
    onward = client.get("/planner/", asked | {"use": ""}).url
    assert "time" not in onward
    Builder(client, client.get(onward)).send()
    assert (saved().spec.expected_students, saved().spec.conditions) == (60, study.spec.conditions)


def test_a_conditions_box_shows_what_its_students_will_read(client, new):
    typed = ROWS | {"title": "T", "instructions": "No notes, please."}
    new.send(**typed, open="")
    page = Builder.at(client, saved())
    assert page.by_id["id_condition1-instructions"]["placeholder"] == "No notes, please."
    assert saved().state == "draft"
    assert "Students in “Long” read its instructions in place of the study’s" in page.html
    page.send(**{"condition0-instructions": "No notes, please. Take your time."}, open="")
    assert saved().state == "open"
