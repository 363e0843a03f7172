import re
from html import unescape

import numpy as np
import pytest
from django.test import Client
from django.utils import timezone

from analysis.own_result import class_scores
from humanlab_core.design.rule_wording import ENGLISH
from humanlab_core.design.spec import PRESETS
from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.readers.own_materials import Uploads
from questionnaire.models import Block, ConsentText, Participant
from questionnaire.seating import exclusion, withdrawal
from questionnaire.studies import editing, opening, revealing
from questionnaire.studies.stored_materials import materials_of
from tests.conftest import SMALL_STUDY
from tests.support.builder import picture_files
from tests.support.sitting import sit
from tests.support.slides import slide_texts
from tests.support.students import Student

BY = "test"
MARKS = re.compile(r'data-result="(\w+)" data-right="(\d+)" data-asked="(\d+)"')


@pytest.fixture(autouse=True)
def checked_at_each_request(monkeypatch):
    monkeypatch.setattr(class_scores, "CHECK_SECONDS", 1e-6)


def page_of(student):
    return Client().get(student.path).text


def shown(html):
    return [(task, int(right), int(asked)) for task, right, asked in MARKS.findall(html)]


def of_probes(block, values):
    return [each for at, each in enumerate(values) if at not in block.questions.get("studied", ())]


def by_hand(student):
    totals = {}
    for block in student.blocks.order_by("position"):
        pairs = of_probes(block, zip(block.questions["labels"], block.responses, strict=True))
        totals.setdefault(block.task, []).extend(label == response for label, response in pairs)
    return [(task, sum(rights), len(rights)) for task, rights in totals.items()]


def class_percent(student):
    return int(re.search(r'The class</span><progress value="(\d+)', page_of(student))[1])


def differing(html):
    return [int(count) for count in re.findall(r'data-differing="(\d+)"', html)]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.both_databases
def test_each_task_has_its_counts_and_its_differences(make_study, preset):
    study = make_study(preset=preset, tasks=["SSS", "SND"], sizes=[4, 6], recall=True)
    first, second = sit(study, 1), sit(study, 2)
    revealing.reveal(study, by=BY)
    for student in first, second:
        assert shown(page_of(student)) == by_hand(student)
    draw = Block.objects.filter(participant__seat__draw=first.seat.draw, kind="stability")
    expected = []
    for task, *_ in by_hand(first)[:2]:
        one, other = (of_probes(block, block.responses) for block in draw.filter(task=task))
        expected.append(sum(a != b for a, b in zip(one, other, strict=True)))
    assert differing(page_of(first)) == expected


def test_the_rule_has_this_student_s_group_names_and_the_partner_s_example_is_shown(make_study):
    study = make_study(tasks=["SND"], rademacher=[], probes=6, sampling="distinct")
    reduced, full = sit(study, 1), sit(study, 2)
    revealing.reveal(study, by=BY)
    own, other = reduced.blocks.get(), full.blocks.get()
    html = page_of(reduced)
    assert f"<b>{own.positive_name}</b>: numbers whose digits add up to an odd number" in html
    (extra,) = set(other.examples["items"]) - set(own.examples["items"])
    group = own.positive_name if sum(map(int, extra)) % 2 else own.negative_name
    assert re.search(
        rf"also this one in group <b>{group}</b>:\s*</p>\s*<div[^>]*><span>{extra}<", html
    )
    assert f"except this one in group <b>{group}</b>" in page_of(full)
    listed = re.findall(r'<li class="(\w+)"><span>(\d+)<', html.partition("data-differing")[2])
    rows = zip(*own.questions.values(), own.responses, other.responses, strict=True)
    assert listed
    assert sorted(listed) == sorted(
        ("right" if label == mine else "missed", item)
        for item, label, mine, theirs in rows
        if mine != theirs
    )


def test_before_the_reveal_no_page_depends_on_a_rule_a_true_label_or_a_score(make_study):
    study = make_study(tasks=["SWS", "SND"], probes=4)
    sit(study)
    student, pages = Student(study), []
    while True:
        reached = student.client.get(f"{student.address}/result", follow=True)
        pages += [student.page.html, reached.text]
        if student.page.step == "done":
            break
        student.post(student.form())
    rules = [side for task in study.spec.tasks for side in ENGLISH.sides(materials_of(study), task)]
    for secret in *rules, "data-result", "data-right", "You got", "SWS", "SND":
        assert not any(secret in page for page in pages)
    assert student.client.get(f"{study.join_path}/revealed").text == "no"
    # The last page is the same for one who got everything wrong.
    for block in Block.objects.all():
        block.questions["labels"] = [-label for label in block.questions["labels"]]
        block.save()
    assert student.reload().html == pages[-2]
    revealing.reveal(study, by=BY)
    assert student.client.get(f"{study.join_path}/revealed").text == "yes"
    assert all(rule in student.reload().html for rule in rules)


def test_only_one_s_own_words_are_shown_and_as_text(make_study):
    study = make_study()
    first, second = sit(study, text="<script>mine & {{ code }}"), sit(study, text="the partner’s")
    Block.objects.update(picked=True)
    revealing.reveal(study, by=BY)
    html = page_of(first)
    assert "&lt;script&gt;mine &amp; {{ code }}" in html
    assert "the partner’s" not in html
    assert second.token not in html
    assert second.shown_code not in html


@pytest.mark.parametrize("task", ["SSS", "SWS"])
def test_an_item_is_shown_as_text(make_study, task):
    study = make_study(tasks=[task], rademacher=[])
    student = sit(study)
    student.blocks.update(questions={"items": ['"><b>'], "labels": [1]})
    revealing.reveal(study, by=BY)
    assert "&#34;&gt;&lt;b&gt;" in page_of(student)


@pytest.mark.parametrize("leaves_by", ["withdrawal", "exclusion"])
def test_one_who_leaves_goes_from_the_partner_s_page_and_the_class(make_study, leaves_by):
    study = make_study(probes=10, rademacher=[])
    students = [sit(study, seed) for seed in range(6)]
    revealing.reveal(study, by=BY)
    shares = [by_hand(student)[0][1] / 10 for student in students]

    assert differing(page_of(students[0]))
    assert class_percent(students[0]) == round(100 * np.mean(shares))
    if leaves_by == "withdrawal":
        withdrawal.withdraw(study, [students[1].pk], by=BY)
    else:
        exclusion.exclude(study, [students[1].pk], exclusion.Reason.OTHER, by=BY)
    assert not differing(page_of(students[0]))
    # The class's score is over whole pairs, so the partner goes from it too.
    assert class_percent(students[0]) == round(100 * np.mean(shares[2:])) != 100 * np.mean(shares)
    withdrawal.withdraw(study, [students[5].pk], by=BY)
    assert "The class" not in page_of(students[0])  # four are too few


def test_a_partner_whose_consent_did_not_mention_it_is_not_shown(make_study):
    study = make_study()
    told, untold = sit(study, 1), sit(study, 2)
    older = ConsentText.objects.create(text="As 1.0.0 stored it.", mentions_reveal=False)
    Participant.objects.filter(pk=untold.pk).update(consent=older)
    revealing.reveal(study, by=BY)
    assert not differing(page_of(told))
    assert differing(page_of(untold))


def test_a_spoilt_block_is_not_ranked_and_its_owner_is_told(make_study):
    study = make_study(rademacher=[])
    students = [sit(study, seed) for seed in range(8)]
    students[0].blocks.update(spoilt=True)
    told = "not in the class’s results"
    assert told not in page_of(students[0])
    revealing.reveal(study, by=BY)
    spoilt, sound = page_of(students[0]), page_of(students[1])
    assert (told in spoilt, "data-standing" in spoilt) == (True, False)
    assert (told in sound, "data-standing" in sound) == (False, True)
    assert not differing(sound)


def test_an_excluded_student_is_not_ranked(make_study):
    study = make_study(rademacher=[])
    students = [sit(study, seed) for seed in range(8)]
    revealing.reveal(study, by=BY)
    assert "data-standing" in page_of(students[0])
    exclusion.exclude(study, [students[0].pk], exclusion.Reason.OTHER, by=BY)
    page = page_of(students[0])
    assert shown(page)
    assert "data-standing" not in page


def test_a_task_has_one_name_on_the_results_the_slides_and_the_phones(make_study, sign_in, client):
    study = make_study(tasks=["SSD"])
    students = [sit(study, seed) for seed in range(6)]
    sign_in(study)
    assert "Shapes, difficult" in slide_texts(study)["SSD-rule"]
    assert "Shapes, difficult" in page_of(students[0])
    assert "Shapes, difficult" in client.get("/studies/small/").text


def test_the_class_is_read_once_however_many_phones_ask(make_study, monkeypatch):
    study = make_study()
    students = [sit(study, seed) for seed in range(3)]
    revealing.reveal(study, by=BY)
    page_of(students[0])
    monkeypatch.setattr(class_scores, "answers_of", None)  # a second reading would fail
    assert all(shown(page_of(student)) for student in students)


def test_phones_follow_a_withdrawal_within_a_second(make_study, monkeypatch, time_machine):
    monkeypatch.undo()
    study = make_study(rademacher=[])
    students = [sit(study, seed) for seed in range(6)]
    revealing.reveal(study, by=BY)
    time_machine.move_to(timezone.now(), tick=False)
    assert "The class" in page_of(students[0])
    withdrawal.withdraw(study, [student.pk for student in students[4:]], by=BY)
    time_machine.shift(1)
    assert "The class" not in page_of(students[0])


def test_phones_follow_exclusions_whose_count_and_sum_of_ids_are_the_same(make_study):
    study = make_study(probes=20, rademacher=[])
    students = [sit(study, seed) for seed in range(10)]
    ids = [student.pk for student in students]
    assert ids[0] + ids[5] == ids[2] + ids[3]
    revealing.reveal(study, by=BY)
    for left_out, of_pairs in ([0, 5], [2, 3, 6, 7, 8, 9]), ([2, 3], [0, 1, 4, 5, 6, 7, 8, 9]):
        Participant.objects.update(excluded=False)
        Participant.objects.filter(pk__in=[ids[each] for each in left_out]).update(excluded=True)
        shares = [by_hand(students[each])[0][1] / 20 for each in of_pairs]
        assert class_percent(students[9]) == pytest.approx(100 * np.mean(shares), abs=0.5)
        assert bool(differing(page_of(students[1]))) == (0 not in left_out)


def test_one_still_answering_is_told_and_can_look_and_then_finish(make_study):
    study = make_study(probes=3)
    sit(study)
    student = Student(study).go_to("describe")
    unbegun = sit(study, until="instructions")
    revealing.reveal(study, by=BY)
    link = f"{student.address}/result"
    assert f'href="{link}"' in student.post(student.form()).html
    assert shown(student.client.get(link).text) == [("SSS", 3, 3)]
    assert "nothing to show" in Client().get(f"{unbegun.path}/result").text
    editing.set_state(study, "closed", by=BY)
    assert f'href="{link}"' in student.reload().html
    assert "from now on is saved" not in student.page.html
    assert shown(student.client.get(link).text)
    revealing.undo(study, by=BY)
    assert not shown(student.client.get(link, follow=True).text)
    editing.set_state(study, "open", by=BY, seen=opening.warnings(study))
    revealing.reveal(study, by=BY)
    student.reload()
    html = student.finish().page.html
    assert shown(html) == [("SSS", 3, 3), ("RS", 5, 5)]
    assert html.count("after the rules were shown") == 1


def test_the_personal_code_leads_to_the_result_of_a_closed_study(make_study, client):
    study = make_study()
    student = sit(study)
    editing.set_state(study, "closed", by=BY)
    revealing.reveal(study, by=BY)
    assert study.state == "closed"
    html = client.post("/", {"code": student.shown_code}, follow=True).text
    assert shown(html) == by_hand(student)


def test_nobody_is_asked_to_keep_a_secret_that_is_out(make_study):
    study = make_study()
    student = Student(study).finish()
    assert "keep this to yourself" in student.page.html
    revealing.reveal(study, by=BY)
    assert "single example matters" in student.reload().html
    assert "to yourself" not in student.page.html


def test_a_setting_shows_the_result_at_the_end_of_each_sitting(make_study, monkeypatch):
    monkeypatch.setattr(class_scores, "FRESH_SECONDS", 1e-6)
    study = make_study(result_at_end=True)
    assert "may pass them on" in opening.warnings(study)[0]
    student = Student(study).go_to("describe")
    assert not shown(student.client.get(f"{student.address}/result", follow=True).text)
    html = student.finish().page.html
    assert shown(html) == by_hand(student.row)
    assert "keep the rules to yourself" in html
    assert not differing(html)
    for seed in range(4):
        sit(study, seed)
    assert differing(student.reload().html)
    assert "The class</span>" in student.page.html
    assert not Block.objects.filter(late=True)


def test_a_researcher_s_own_pictures_and_rule(db):
    rule = {"name": "BIG", "title": "<Big> ones", "domain": "pictures", "attribute": "legs"}
    keys = {"slug": "own", "pictures": "p.zip", "rules": [rule | {"low": 3}], "tasks": ["BIG"]}
    spec = parse_spec(SMALL_STUDY | keys | {"rademacher": ["RP"]})
    study = editing.create_study(spec, Uploads(pictures=picture_files()), by=BY)
    editing.set_state(study, "open", by=BY, seen=opening.warnings(study))
    student = sit(study)
    revealing.reveal(study, by=BY)
    html = page_of(student)
    assert shown(html) == by_hand(student)
    assert "&lt;Big&gt; ones" in html
    assert "those whose legs is 3 or more" in html
    for address in set(re.findall(r'<img src="([^"]+)"', html)):
        assert Client().get(unescape(address)).status_code == 200
