import re

import pytest
from django.urls import reverse
from django.utils.html import escape

from analysis.export.declarations import ABOUT_STUDENTS, ABOUT_THE_STUDY
from humanlab_core.design.spec import PRESETS
from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.readers.own_materials import Uploads
from humanlab_core.steps.sequence import steps
from questionnaire.models import ConsentText, Picture
from questionnaire.studies import editing
from tests.conftest import SMALL_STUDY
from tests.support.builder import picture_files


@pytest.fixture
def pack(make_study, sign_in, client):
    def of_study(**keys):
        study = make_study(state="draft", **keys)
        sign_in(study)
        return study, client.get(reverse("ethics_pack", args=[study.slug])).text

    return of_study


@pytest.mark.parametrize(
    ("preset", "side", "more"), [("paper", "full", 5), ("pilot", "both", 0), ("class", "full", 0)]
)
def test_the_pack_holds_every_screen_with_nothing_live(pack, preset, side, more):
    study, page = pack(preset=preset, recall=True, tasks=["SSS", "SWD"])
    screens = page[page.index("Every screen") :]
    # Besides the steps: consent, declined, withdrawn, code, closed and unknown.
    assert screens.count("<figure>") == len(steps(study.spec, side)) + more + 6
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r' for="([^"]+)"', page)) <= set(ids)
    assert all("disabled" in tag for tag in re.findall("<(?:input|button|textarea)[^>]*>", screens))
    assert not re.search("href=|action=|<script|<main", screens)
    assert not study.frozen


def test_the_pack_says_what_is_stored_and_that_labels_are_random(pack):
    _, page = pack(retention_days=30)
    assert all(escape(stored.what) in page for stored in ABOUT_STUDENTS + ABOUT_THE_STUDY)
    assert "30 days after the student’s last answer" in page
    assert "a coin flip puts each example in its group" in page


def test_the_pack_tells_what_a_class_does(pack):
    _, page = pack(**PRESETS["class"] | {"preset": "class", "filler_questions": 0})
    assert (
        "45 seconds, sorts items into the groups one at a time (each answer is timed), and, where "
        "there is a rule, says how they decided."
    ) in page
    assert "In the last four parts there is no rule" in page
    assert "has a size of its own" in page


def test_the_pack_says_what_the_reveal_shows_and_whether_students_were_told(pack, client):
    study, page = pack()
    assert "one unnamed partner" in page
    assert "only if a researcher has read and picked them" in page
    ConsentText.objects.update(mentions_reveal=False)
    assert "does not mention that" in client.get(reverse("ethics_pack", args=[study.slug])).text


def test_the_pack_follows_the_study_and_keeps_its_secrets(pack):
    _, page = pack(
        rademacher=[],
        consent="<script>alert(1)</script> & co",
        recruiter="sona",
        completion_url="https://u.sona-systems.com/webstudy_credit.aspx?experiment_id=1"
        "&credit_token=s3cr3t&survey_code=XXXX",
    )
    assert "uses no random labels" in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp; co" in page
    assert "Finish and get your credit" in page
    assert "s3cr3t" not in page


def test_the_methods_page_is_provisional_until_the_study_closes(make_study, sign_in, client):
    sign_in()
    for state in "open", "closed":
        page = client.get(reverse("methods", args=[make_study(state, state).slug])).text
        assert ("provisional" in page) == (state == "open")
        assert "Participants could end the study time early." in page


def test_the_pack_shows_every_uploaded_picture(db, sign_in, client):
    rule = {"name": "LEG", "domain": "pictures", "attribute": "legs", "low": 6}
    keys = {"slug": "own", "pictures": "p.zip", "rules": [rule], "tasks": ["LEG"], "sizes": [2]}
    spec = parse_spec(SMALL_STUDY | keys)
    editing.create_study(spec, Uploads(None, picture_files(12)), by="test")
    sign_in()
    page = client.get(reverse("ethics_pack", args=["own"])).text
    assert sum(picture.name in page for picture in Picture.objects.all()) == 12
