import io
import re
from html import escape, unescape

import pytest
from PIL import Image

from questionnaire.models import Study
from questionnaire.studies import editing, opening
from tests.support.builder import Builder, norms, picture_uploads, saved, upload
from tests.support.students import Student

SONA = "https://lab.example/credit?token=s3cret&survey_code=XXXX"
PROLIFIC = "https://app.prolific.com/submissions/complete?cc=A1"
OPEN = {"state": "open", "next": "/planner/"}


def open_anyway(client, page):
    seen = [unescape(text) for text in re.findall(r'name="seen" value="(.*?)"', page.text)]
    return client.post(f"/studies/{saved().slug}/state/", OPEN | {"seen": seen})


def pictures_with_a_note():
    """The table does not name one of them. The reader warns of that."""
    Image.new("RGB", (224, 224), "red").save(spare := io.BytesIO(), "PNG")
    return [*picture_uploads(), upload("spare.png", spare.getvalue())]


def test_a_copied_prolific_study_waits_until_its_warning_is_seen(client, make_study, sign_in):
    sign_in(make_study(recruiter="prolific", completion_url="https://prolific.example/?cc=A1"))
    client.post("/studies/small/copy/")
    page = client.post("/studies/small-copy/state/", OPEN, follow=True)
    assert "no completion address" in page.text
    assert saved().state == "draft"
    assert open_anyway(client, page).url == "/planner/"
    assert saved().state == "open"


@pytest.mark.parametrize(("address", "recruiter"), [(PROLIFIC, "prolific"), (SONA, "sona")])
def test_the_completion_address_decides_the_recruiter(client, new, address, recruiter):
    new.send(title="T", completion_url=address, open="")
    assert (saved().state, saved().spec.recruiter) == ("open", recruiter)
    assert "so that is the recruiter" in client.get(new.went_to).text


def test_a_surveys_address_needs_no_recruiter(new):
    new.send(title="T", completion_url="https://lab.example/survey?from=prolific.com", open="")
    assert (saved().state, saved().spec.recruiter) == ("open", "none")


@pytest.mark.parametrize(("address", "recruiter"), [(PROLIFIC, "sona"), (SONA, "prolific")])
def test_another_recruiters_address_is_refused(new, address, recruiter):
    page = new.send(title="T", recruiter=recruiter, completion_url=address, open="")
    assert "another recruiter" in page.errors["completion_url"][0]


def test_a_stored_draft_that_would_keep_no_ids_does_not_open(client, make_study, sign_in):
    study = make_study(state="draft")
    study.settings["completion_url"] = PROLIFIC
    study.save()
    sign_in()
    page = client.post("/studies/small/state/", OPEN, follow=True)
    assert (saved().state, "Choose that recruiter" in page.text) == ("draft", True)
    Builder.at(client, study).send(open="")
    assert (saved().state, saved().spec.recruiter) == ("open", "prolific")


def test_a_recruiter_cannot_come_after_the_first_join(client, make_study, sign_in):
    study = make_study()
    Student(study).go_to("instructions")
    sign_in()
    page = Builder.at(client, study).send(completion_url=PROLIFIC)
    assert saved().spec.completion_url == ""
    assert "keeps no ids" in page.errors["completion_url"][0]


def test_the_notes_on_pictures_are_seen_before_opening(client, new):
    new.send(title="T", pictures_file=pictures_with_a_note(), rademacher=["RP"], open="")
    assert saved().state == "draft"
    page = client.get(new.went_to)
    assert escape(saved().materials.get(name="pictures").notes[0]) in page.text
    open_anyway(client, page)
    assert saved().state == "open"


def test_seeing_one_warning_does_not_pass_a_later_one(client, make_study, sign_in):
    study = make_study(state="draft", recruiter="prolific")
    sign_in()
    stale = client.get("/studies/small/design/")
    Builder.at(client, study).send(result_at_end="on")
    open_anyway(client, stale)
    assert saved().state == "draft"


@pytest.mark.parametrize("state", ["draft", "finishing", "closed"])
def test_no_caller_opens_a_study_past_the_check(make_study, state):
    study = make_study(state=state, recruiter="prolific")
    with pytest.raises(opening.UnseenWarnings, match="no completion address"):
        editing.set_state(study, "open", by="test")


def test_confirming_the_words_does_not_skip_the_other_warnings(client, new):
    new.send(title="T", recruiter="sona", words_file=upload("n.csv", norms()))
    reply = client.post("/studies/t/words/", {"revision": saved().revision, "confirm": "open"})
    assert (reply.url, saved().state) == ("/studies/t/design/", "draft")


def test_striking_a_word_in_an_open_study_says_that_it_is_a_draft_again(client, new):
    new.send(title="T", words_file=upload("n.csv", norms()))
    client.post("/studies/t/words/", {"revision": saved().revision, "confirm": "open"})
    assert "it is a draft again until" in client.get("/studies/t/words/").text
    strike = {"revision": saved().revision, "strike": saved().materials.get(name="words").items[0]}
    assert "nobody can join" in client.post("/studies/t/words/", strike, follow=True).text
    states = saved().audit_entries.filter(action="state").order_by("pk")
    assert [entry.detail for entry in states] == ["open", "draft"]


def test_editing_an_open_study_is_no_way_round_the_check(client, new):
    new.send(title="T", pictures_file=picture_uploads(), rademacher=["RP"], open="")
    Builder.at(client, saved()).send(probes="2")
    assert saved().state == "open"
    Builder.at(client, saved()).send(pictures_file=pictures_with_a_note())
    assert saved().state == "draft"
    assert "a draft again" in client.get("/studies/t/design/").text


def test_a_rehearsal_repeats_the_warnings_and_confirms_no_words(client, new):
    new.send(
        title="T",
        expected_students=2,
        words_file=upload("n.csv", norms()),
        tasks=["SSS"],
        rademacher=[""],
    )
    assert "No task uses your words" in client.post("/studies/t/rehearse/", follow=True).text
    client.post("/studies/t-rehearsal/copy/")
    assert not Study.objects.get(slug="t-rehearsal-copy").words_confirmed


def test_a_study_that_can_answer_nothing_waits_until_that_is_seen(client, new):
    new.send(title="T", expected_students=12, open="")
    assert saved().state == "draft"
    page = client.get(new.went_to)
    assert "With 12 students, this design cannot answer anything" in page.context["warnings"][0]
    open_anyway(client, page)
    assert saved().state == "open"


def test_a_small_class_that_has_begun_opens_again_at_once(make_study):
    study = make_study(expected_students=2)
    Student(study).go_to("instructions")
    editing.set_state(study, "closed", by="test")
    editing.set_state(study, "open", by="test")
    assert saved().state == "open"
