from python_calamine import CalamineWorkbook

from analysis import simulated
from analysis.paperwork import closing_answers
from analysis.paperwork.methods import methods_paragraph
from analysis.queries import trials_of
from humanlab import analyse, read_trials
from questionnaire.seating.withdrawal import withdraw
from tests.support.sitting import sit

CONDITIONS = [{"name": "short", "filler_questions": 0}, {"name": "long", "instructions": "Slowly."}]
CHECK = {"text": "Sure?", "choices": ["Yes", "No"], "answer": "Yes", "explanation": "Be sure."}
ASKED = {"ask_age": True, "ask_gender": True, "ask_first_language": True}


def answered(study, *answers):
    for seed, given in enumerate(answers):
        study.participants.filter(pk=sit(study, seed).pk).update(closing_answers=given)
    return study


def test_an_export_gives_the_contrasts_of_the_study(make_study, export, sign_in):
    design = {"conditions": CONDITIONS, "checks": [CHECK], "probes": 3, "expected_students": 24}
    study = simulated.rehearse(make_study(**design, **ASKED), sign_in())
    file = export(study, questions=True)
    of_study = analyse(trials_of(study), by="condition").as_dict()
    assert of_study["contrasts"]
    assert analyse(read_trials(file.path), by="condition").as_dict() == of_study
    finishers = [row for row in file.table("participants") if row["finished"] == "true"]
    assert {(row["condition"], row["check_tries"]) for row in finishers} == {
        ("long", "1"),
        ("short", "1"),
    }
    assert len(file.table("questions")) == 3 * len(finishers)


def test_answers_leave_only_on_request_stay_text_and_go_with_a_withdrawal(make_study, export):
    study = answered(make_study(**ASKED), {"age": 21.5, "first_language": "=Klingon()"})
    for options in {}, {"descriptions": True}:
        assert not any(b"Klingon" in data for data in export(study, **options).files.values())
    rows = export(study, questions=True).table("questions")
    assert [(row["question"], row["number"], row["text"]) for row in rows] == [
        ("age", "21.5", ""),
        ("first_language", "", "'=Klingon()"),
    ]
    book = CalamineWorkbook.from_path(export(study, "xlsx", questions=True).path)
    assert book.get_sheet_by_name("questions").to_python()[2][3] == "=Klingon()"
    withdraw(study, [study.participants.get().pk], by="test")
    assert export(study, questions=True).table("questions") == []


def test_the_paperwork_sums_up_the_answers_and_quotes_no_rare_words(make_study, sign_in, client):
    common = {"age": 20, "gender": "Woman", "first_language": "Italian"}
    odd = {"age": 26, "gender": "Man", "first_language": "Manx"}
    study = make_study(conditions=CONDITIONS, checks=[CHECK], **ASKED)
    answered(study, *[common] * 4, common | {"first_language": "ITALIAN"}, odd, {}, {})
    assert "answered): " not in methods_paragraph(study)
    text = methods_paragraph(study, for_an_admin=True)
    assert "(6 answered): M = 21.00, SD = 2.45" in text
    assert "(6 answered): 5 “Woman” and 1 answer that" in text
    assert "5 “italian” and 1 answer that fewer than 5 shared" in text
    assert "“short” (4 participants) had no sums and no added instruction; “long” (4" in text
    assert "Here 1 of 6 gave" in closing_answers.rarity_warning(study)
    sign_in(study, "admin")
    assert "Here 1 of 6 gave" in client.get("/studies/small/data/").text
    pack = client.get("/studies/small/data/ethics-pack/").text
    for part in "How old are you?", "Be sure.", "The condition “long”", "Slowly.":
        assert part in pack
    preview = client.get("/studies/small/preview/1/", {"condition": "long"})
    assert "Slowly." in preview.text
