"""Replaying a stored study, and what a saved machine does to its pages and its data."""

import json
import re
from html import unescape

import pytest
from django.utils.html import strip_tags
from sklearn.naive_bayes import GaussianNB

from analysis.export.exporting import export_study
from analysis.machines.replays import checked_name, forget_machine, record_study, save_machine
from analysis.models import Machine, MachineBlock
from analysis.queries import blocks_of, trials_of
from analysis.results.changes import version_of
from analysis.simulated import simulate
from analysis.slides.deck import deck_of
from humanlab import analyse, read_trials, replay
from humanlab.backups.restoring import restore_backup
from humanlab.backups.writing import save_backup
from humanlab.replaying import LOCALE, PICTURES, replay_recording
from humanlab_core.errors import InputError
from humanlab_core.models.chat import Interview
from humanlab_core.models.endpoint import Chat
from humanlab_core.models.report import as_text
from humanlab_core.stimuli.figures import FEATURES
from questionnaire.seating.withdrawal import withdraw
from questionnaire.studies import editing
from tests.analysis.test_category_structures import five_four_study
from tests.support import five_four
from tests.support.chat_server import chat_server, completion, text_of
from tests.support.sitting import move, sit, untidy_class
from tests.support.slides import slide_text
from tests.support.students import Student

CONDITIONS = [{"name": "a", "instructions": "Look for a <rule>, 100%."}, {"name": "b"}]


def replayed(study, learner):
    return replay_recording(record_study(study, PICTURES), learner)


def exported(study, folder, **options):
    with (folder / "export.zip").open("wb") as out:
        export_study(study, out, file_type="zip", by="test", **options)
    return folder / "export.zip"


def words_only(examples, labels, questions):
    return [None if item.picture else 1 for item in questions]


def page(client, address):
    response = client.get(f"/studies/small/{address}")
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.text.replace("<", " <"))).split())


def test_a_study_its_export_and_the_written_table_give_the_same(make_study, tmp_path):
    keys = {"tasks": ["SSD", "SWD"], "sizes": [3, 9], "probes": 3, "recall": True}
    study = make_study(min_filler_accuracy=0.5, conditions=CONDITIONS, studied_probes=3, **keys)
    untidy_class(study)
    export = exported(study, tmp_path)
    for learner in "noisy", "threshold", words_only:
        stored, read = replayed(study, learner), replay(export, learner)
        assert stored.results.estimates == read.results.estimates != []
        assert stored.agreement == read.agreement
        assert stored.people.estimates == analyse(trials_of(study)).estimates
        for each in stored, read:
            each.save_trials(tmp_path / "out.csv")
            table = read_trials(tmp_path / "out.csv")
            assert (table.simulated, table.condition_names) == (True, ("a", "b"))
            assert analyse(table).estimates == stored.results.estimates


@pytest.mark.parametrize("learner", ["oracle", "interval", "nearest"])
def test_a_learner_agrees_wholly_with_students_who_are_that_learner(make_study, learner):
    study = make_study(rehearsal=True, tasks=["SSD", "SWS"], probes=4, rademacher_blocks=2)
    simulate(study, 4, learner)
    assert [each.estimate for each in replayed(study, learner).agreement] == [1] * 4


def test_the_six_types_are_replayed_with_each_draws_own_labels(make_study, tmp_path):
    study = make_study(tasks=["SHJ1", "SHJ6"], rademacher=[], shuffle_features=True, probes=4)
    for seed in range(4):
        sit(study, seed)
    export = exported(study, tmp_path)
    assert {c.estimate for c in replay(export, "oracle").results.estimates} == {0}
    assert list(replay(export, "exemplar").details["fits"][0]["attention"]) == list(FEATURES)


@pytest.mark.parametrize("features", [True, False])
def test_a_labs_own_structure_keeps_its_labels_and_roles_from_the_model(db, tmp_path, features):
    labels = [{"A": "1", "B": "0"}.get(label, "") for label in five_four.LABELS]
    study = five_four_study(features=features, labels=labels)
    for seed in range(2):
        sit(study, seed)

    def spy(examples, labels, questions):
        for item in examples + questions:
            assert list(item.attributes) == ["d1", "d2", "d3", "d4"] * features
            assert item.picture.size == (224, 224)
        return [1] * len(questions)

    export = exported(study, tmp_path, pictures=True)
    for found in replayed(study, spy), replay(export, spy), replay(export, "oracle"):
        assert found.unanswered == 0
        assert {cell.measure for cell in found.results.estimates} == {"stability", "training_error"}
    for learner in "prototype", GaussianNB():
        found = replay(export, learner)
        assert ("no attributes" in as_text(found)) == bool(found.unanswered) == (not features)


@pytest.mark.parametrize("language", ["en", "it"])
def test_the_prompt_is_what_the_students_pages_said(make_study, tmp_path, language):
    keys = {"tasks": ["SWD"], "rademacher": [], "instructions": "Be quick."}
    study, seen = make_study(language=language, conditions=CONDITIONS, **keys), []
    for _ in range(3):  # the third opens a draw, perhaps in the other condition
        student, text = Student(study), ""
        while student.page.step != "done":
            text += " " + unescape(strip_tags(student.page.html))
            student.post(student.form())
        seen.append(re.sub(r"\s", "", text))

    def pages_hold(text, prompt):
        *lines, _ = (re.sub(r"\s", "", line) for line in prompt.splitlines())
        return re.search(".*?".join(map(re.escape, filter(None, lines))), text)

    with chat_server() as server:
        chat = Chat("m", server.url, log=tmp_path / "log")
        replayed(study, chat)
        prompts = list(map(text_of, server.bodies))
        assert all(any(pages_hold(text, prompt) for prompt in prompts) for text in seen)
        assert all(("Be quick." in prompt) != ("a <rule>, 100%." in prompt) for prompt in prompts)
        assert "the long ones" not in json.dumps(server.bodies)  # what each student typed
        replay_recording(replay(exported(study, tmp_path), "oracle").recording, chat)
        assert len(server.bodies) == 3  # an export asks the same, so the log has it all
    assert not Interview(record_study(study, PICTURES), chat, LOCALE, print).waiting


def test_a_saved_machine_is_on_the_pages_and_never_among_the_students(
    make_study, client, sign_in, tmp_path
):
    study, name = make_study(tasks=["SSS", "SWD"], probes=3), "<b>Mine</b> & co"
    for seed in range(6):
        sit(study, seed)
    sign_in(study)
    before, version = analyse(trials_of(study)), version_of(study)
    assert "machines-2" not in [slide.key for slide in deck_of(study).slides]
    found = replayed(study, words_only)
    save_machine(found, name)
    assert version_of(study) != version
    answered, share = len(found.trials), found.agreement[0].estimate
    assert re.search(
        f"{name} words_only – – 0\\.\\d+ {share:.0%}", page(client, "machines/latest/")
    )
    assert f"the machine learner “{name}”" in page(client, "?machine=<b>Mine</b>+%26+co")
    [slide] = [slide for slide in deck_of(study).slides if slide.key == "machines-2"]
    heading, first_rule, second_rule = map(slide_text, slide.body.split("</tr>")[:3])
    assert heading.endswith(f"Machine: {name}")
    assert first_rule.endswith("–")
    assert second_rule.endswith("%")
    assert analyse(trials_of(study)) == before
    assert len(read_trials(exported(study, tmp_path))) == answered + found.unanswered


def test_a_saved_machine_is_compared_on_the_answers_that_it_shares(make_study, client, sign_in):
    study = make_study(recall=True, rademacher=[])
    student = sit(study, until="recall")
    save_machine(replayed(study, "nearest"), "rule")
    move(student, "done")
    sit(study)
    sign_in(study)
    words = page(client, "machines/")
    assert "rule (saved)" in words
    assert "the 1 of 2 answers that all its models share" in words


@pytest.mark.both_databases
def test_a_withdrawal_erases_the_answers_made_for_that_student(make_study):
    study = make_study()
    first, second, third = (sit(study, seed) for seed in range(3))
    found = replayed(study, "nearest")
    withdraw(study, [first.pk], by="test")  # while the model runs
    save_machine(found, "mine")
    assert MachineBlock.objects.count() == blocks_of(study).count() == 4
    withdraw(study, [second.pk], by="test")
    assert set(MachineBlock.objects.values_list("block__participant", flat=True)) == {third.pk}
    editing.set_state(study, "closed", by="test")
    editing.delete_study(study, by="test")
    assert not Machine.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_replies_are_saved_backed_up_and_downloaded(make_study, client, sign_in, tmp_path):
    study = make_study(tasks=["SWD"], rademacher=[])
    sit(study)
    with chat_server() as server:
        server.answer = lambda body: completion("odd \0 \ud83d")
        save_machine(replayed(study, Chat("m", server.url, log=tmp_path / "log")), "lm")
    save_backup(tmp_path / "backup.zip")
    forget_machine("small", "lm")
    restore_backup(tmp_path / "backup.zip")
    sign_in(study)
    assert "prompts and replies" in page(client, "machines/")
    assert page(client, "?machine=lm")
    heading, line = client.get("/studies/small/machines/?replies=lm").text.splitlines()
    assert json.loads(heading)["settings"]["model"] == "m"
    assert json.loads(line)["prompt"] == text_of(server.bodies[0])
    assert json.loads(line)["reply"]["text"] == "odd \0 \ud83d"
    assert client.get("/studies/small/machines/?replies=%00").status_code == 404


def test_names_are_checked_and_saving_again_replaces(make_study):
    study = make_study()
    with pytest.raises(InputError, match="Nobody has answered in small yet"):
        replayed(study, "nearest")
    sit(study)
    found = replayed(study, "nearest")
    for name in [*"abcdefghijkl", "a"]:
        save_machine(found, checked_name("small", f" {name}"))
    assert study.machines.count() == 12
    faults = {" ": "1 to 40", "a\0": "1 to 40", "Nearest": "built-in", "m": "at most 12"}
    for name, message in faults.items():
        with pytest.raises(InputError, match=message):
            checked_name("small", name)
    with pytest.raises(InputError, match=r"no machine “m”\. It has: b, c"):
        forget_machine("small", "m")
