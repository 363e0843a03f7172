"""Training with feedback, through the pages."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.db.models import F
from django.utils import timezone

from analysis.paperwork.pack_screens import sections
from questionnaire.accounts import audit
from questionnaire.models import Guess, Participant
from questionnaire.room import monitor
from questionnaire.seating import allocation
from questionnaire.steps import progress
from questionnaire.studies import editing
from tests.support.students import Page, Student

pytestmark = pytest.mark.both_databases
DESIGN = {"training": "feedback", "rounds": 2, "sizes": [4], "tasks": ["SWS"], "rademacher": []}
DESIGN |= {"sampling": "distinct"}


class Guesser(Student):
    def form(self, name="A", **manner):
        return super().form(**manner) | ({"choice0": name} if self.page.step == "train" else {})

    def by_script(self, form):
        return self.read(self.client.post(self.address, form, headers={"X-Step-Attempt": "1"}))

    def go_on_unasked(self):
        """As the script does after a feedback."""
        self.page = Page(unescape(re.search(r'data-next="([^"]*)"', self.page.html)[1]))
        self.page.step = "train"
        self.page.hidden["step"] = str(self.row.step)

    def stored(self):
        names = {label: name for name, label in self.block.labels_by_name.items()}
        return "".join(names[guess.response] for guess in self.block.guesses.order_by("trial"))


@pytest.fixture
def study(make_study):
    return make_study(**DESIGN)


@pytest.fixture
def student(study):
    return Guesser(study).go_to("train")


def test_each_example_is_guessed_and_then_shown_with_its_group_in_every_round(student):
    block, seen = student.block, []
    names = {label: name for name, label in block.labels_by_name.items()}
    while student.page.step == "train":
        (item,) = student.page.questions
        assert "data-category" not in student.page.html
        feedback = student.post(student.form("B"))
        assert (feedback.step, feedback.questions) == ("feedback", [])
        ((shown, group),) = feedback.examples
        assert shown == item
        assert ("Correct" in feedback.html, "Wrong" in feedback.html) == (
            group == "B",
            group == "A",
        )
        seen.append((item, group))
        student.post(student.form())
    assert student.page.step == "filler"
    items, labels = block.examples["items"], block.examples["labels"]
    assert seen == [(items[k], names[labels[k]]) for order in block.rounds for k in order]
    guesses = list(block.guesses.order_by("trial"))
    assert [(each.item, names[each.label]) for each in guesses] == seen
    assert [each.round for each in guesses] == [1, 1, 1, 2, 2, 2]
    assert [each.trial for each in guesses] == [1, 2, 3, 4, 5, 6]
    assert student.stored() == "BBBBBB"
    assert student.finish().row.finished_at
    assert student.block.train_seconds is not None
    assert not student.block.spoilt


def test_a_second_tap_changes_no_guess_and_skips_no_feedback(student):
    first, other = student.form("A"), student.form("B")
    feedback = student.post(first).examples
    assert "not-saved" not in student.post(first).html
    assert "not-saved" in student.post(other).html
    assert student.page.examples == student.reload().examples == feedback
    onward = student.form()
    assert student.post(onward).questions == student.post(onward).questions != []
    assert student.stored() == "A"


def test_a_form_with_no_guess_gets_no_feedback(student):
    asked = student.page
    for wrong in {}, {"choice0": "Z"}, {"turn": "1"}, {"turn": "2", "choice0": "A"}, {"turn": "²"}:
        assert student.post(asked.hidden | wrong).questions == asked.questions
    student.client.get(f"{student.address}?seen={asked.hidden['step']}-0")
    assert (student.reload().questions, student.stored()) == (asked.questions, "")


def test_with_no_script_a_feedback_ends_by_itself_and_only_once(student):
    Participant.objects.update(silent_since=F("silent_since") - timedelta(seconds=40))
    onward = re.search(r'content="2; url=([^"]+)"', student.post(student.form()).html)[1]
    assert student.read(student.client.get(onward, follow=True)).step == "train"
    student.post(student.form())
    assert student.read(student.client.get(onward, follow=True)).step == "feedback"
    first = Guess.objects.get(trial=1)
    assert (first.seconds, first.feedback_delay) == (pytest.approx(50, abs=10), None)


def test_with_the_script_each_guess_is_one_request_that_brings_its_times(student):
    for trial in range(1, 7):
        times = {"guess_seconds": f"0.{trial}", "feedback_delay": f"0.0{trial - 1}"}
        assert student.by_script(student.form("AB"[trial % 2]) | times).step == "feedback"
        if trial < 6:
            student.go_on_unasked()
            assert student.page.examples == []
    assert "data-next" not in student.page.html
    assert student.by_script(student.form() | {"feedback_delay": "0.06"}).step == "filler"
    assert student.stored() == "BABABA"
    times = Guess.objects.order_by("trial").values_list("seconds", "feedback_delay")
    assert list(times) == [(trial / 10, trial / 100) for trial in range(1, 7)]


def test_a_time_that_cannot_be_true_is_unknown(student):
    student.by_script(student.form() | {"guess_seconds": "9000"})
    assert Guess.objects.get().seconds is None


def test_of_two_guesses_that_race_the_first_stands(student):
    slow = progress.locate(student.row.token)
    student.post(student.form("A"))
    with pytest.raises(progress.Overtaken):
        progress.submit(slow, {"response": slow.block.labels_by_name["B"]}, now=timezone.now())
    assert student.stored() == "A"


def test_a_guess_waits_while_the_study_is_closed(study, student):
    student.by_script(student.form("A"))
    student.go_on_unasked()
    guess = student.form("B")
    editing.set_state(study, "closed", by=audit.COMMAND_LINE)
    assert (student.by_script(guess).step, student.stored()) == ("closed", "A")
    editing.set_state(study, "open", by=audit.COMMAND_LINE)
    assert (student.by_script(guess).step, student.stored()) == ("feedback", "AB")


def test_a_guess_wins_back_a_seat_that_was_offered_again(student):
    allocation.release_seat(student.row.seat)
    student.post(student.form())
    assert student.row.holds_seat


def test_withdrawal_in_mid_round_erases_the_guesses_and_bars_that_draw(study, student):
    student.post(student.form())
    student.client.post(f"{student.address}/withdraw")
    assert not Guess.objects.exists()
    assert study.tombstones.count() == 3  # of the link, the code and the draw that was seen


def test_the_room_counts_students_in_either_kind_of_training(make_study):
    conditions = [{"name": "a", "training": "together", "filler_questions": 0}, {"name": "b"}]
    study = make_study(**DESIGN, conditions=conditions)
    for _ in range(4):
        student = Guesser(study).go_to("ready")
        student.post(student.form())
    titles, (row,) = monitor.step_table(study, monitor.headcount(study, timezone.now()))
    counts = dict(zip(titles, row.counts, strict=True))
    assert (counts["Examples"], counts["Training"], sum(row.counts)) == (2, 2, 4)
    assert titles.index("Ready") < titles.index("Training") < titles.index("Sums")
    assert titles.index("Examples") < titles.index("Sums") < titles.index("Questions")


def test_the_preview_goes_through_every_trial_and_stores_none(study, client, sign_in):
    sign_in(study)
    address, steps = f"/studies/{study.slug}/preview/3/", []
    page = Page(client.get(address).content.decode())
    while page.step != "filler":
        steps.append(page.step)
        reply = client.post(address, page.hidden | {"choice0": "A"}, follow=True)
        page = Page(reply.content.decode())
        assert ("Correct" in page.html) == any(group == "A" for _, group in page.examples)
    assert steps == ["train", "feedback"] * 8
    assert not Guess.objects.exists()


def test_the_ethics_pack_shows_a_guess_and_both_kinds_of_feedback(study):
    pages = [html for _title, pages in sections(study, "") for _caption, html in pages]
    training = [html for html in pages if Page(html).step in ("train", "feedback")]
    assert sorted(("Correct" in html, "Wrong" in html) for html in training) == [
        (False, False),
        (False, True),
        (True, False),
    ]
