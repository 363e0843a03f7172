import re
from dataclasses import replace

import pytest

from humanlab_core.design.spec import KEYS, SETTINGS, TABLE_KEYS, Spec
from humanlab_core.readers.study_file import read_study_file, write_study_file
from questionnaire.builder.folds import FOLDS
from questionnaire.models import Study
from tests.support.builder import Builder, norms, saved, upload
from tests.support.students import Student

SONA = "https://lab.example/webstudy_credit.aspx?credit_token=s3cret&survey_code=XXXX"
EVERY_KEY = {
    "preset": "precise",
    "language": "it",
    "rehearsal": True,
    "seed": 2**63 - 1,
    "sizes": [9, 4],
    "tasks": ["SWD", "MID", "SSS"],
    "task_order": "fixed",
    "rademacher": ["RN"],
    "probes": 3,
    "rademacher_blocks": 2,
    "describe_random_labels": False,
    "question_display": "one_by_one",
    "findings_error": "both_sides",
    "min_filler_accuracy": 0.75,
    "recall": True,
    "abandon_minutes": 0.5,
    "rules": [{"name": "MID", "domain": "shapes", "attribute": "alpha", "low": -2.5, "high": 0}],
    "consent": "Primo <b>perché</b>.\n\nSecondo.",
    "contact": "Room 12",
    "debrief": "Grazie",
    "retention_days": 0,
    "recruiter": "sona",
    "completion_url": SONA,
}
NO_RECRUITER = {"recruiter": "none", "completion_url": ""}


def test_every_key_has_a_field(client, make_study, sign_in):
    sign_in()
    html = Builder.at(client, make_study()).html
    assert {key for key in KEYS if f'name="{key}"' not in html} == set(TABLE_KEYS)
    assert all(f'name="{key[:-1]}0-' in html for key in TABLE_KEYS)


def test_a_title_alone_opens_the_class_preset(client, sign_in):
    sign_in()
    new = Builder.at(client)
    assert new.open_folds == []
    new.send(title="Città e regole!", open="")
    study = saved()
    assert new.went_to == "/studies/citta-e-regole/room/"
    assert study.state == "open"
    assert study.spec == Spec.from_preset(
        preset="class", slug="citta-e-regole", title="Città e regole!", seed=study.spec.seed
    )
    new.send(title="Città e regole!")
    assert (saved().slug, saved().state) == ("citta-e-regole-2", "draft")
    assert saved().spec.seed != study.spec.seed


def test_saving_an_untouched_form_changes_nothing(client, make_study, sign_in):
    study = make_study(**EVERY_KEY)
    for role in ("admin", "researcher"):
        sign_in(study, role)
        form = Builder.at(client, study)
        form.send()
        assert form.went_to == "/studies/small/design/"
        assert saved().spec == study.spec
        assert ("s3cret" in form.html) == (str(study.spec.seed) in form.html) == (role == "admin")
    Builder.at(client, study).send(seed="1", completion_url="")
    assert saved().spec == study.spec


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("title", " ", "Fill this in"),
        ("title", "a\0b", "Null"),
        ("expected_students", "2,000", "whole number"),
        ("sizes", "3, five", "'five'"),
        ("sizes", "3 3", "listed twice"),
        ("tasks", ["SSS", "SSS"], "listed twice"),
        ("probes", "0", "from 1 to 50"),
        ("probes", "", "Fill this in"),
        ("min_filler_accuracy", "80", "from 0 to 1"),
        ("abandon_minutes", "nan", "Use a number"),
        ("abandon_minutes", "1,440", "Write 1440 or 1.44"),
        ("completion_url", "prolific.example", "whole address"),
        ("slug", "no spaces", "letters"),
        ("preset", "other", "Use one of"),
    ],
)
def test_a_mistake_shows_beside_its_field(new, field, typed, cause):
    page = new.send(**{"title": "Kept", "contact": "Room 12", field: typed})
    assert list(page.errors) == [field]
    assert cause in page.errors[field][0]
    assert f'id="id_{field}_error"' in page.html
    folds = [name for name in FOLDS if name == SETTINGS[field].section and field != "title"]
    assert page.open_folds == folds
    assert ('id="more" open' in page.html) == bool(folds)
    assert page.values["contact"] == ["Room 12"]
    assert not Study.objects.exists()


def test_numbers_are_read_as_people_type_them(new):
    new.send(title="T", sizes="[4;8  12,]", min_filler_accuracy=" 0,8")
    spec = saved().spec
    assert (spec.sizes, spec.min_filler_accuracy) == ([4, 8, 12], 0.8)


def test_a_new_preset_resets_its_keys_but_spares_a_fresh_edit(client, new):
    new.send(title="T", preset="precise", probes="4")
    spec = saved().spec
    assert (spec.probes, spec.students_per_side, spec.sampling) == (4, 2, "distinct")
    Builder.at(client, saved()).send(preset="pilot")
    spec = saved().spec
    assert (spec.probes, spec.students_per_side, spec.task_order) == (1, 1, "fixed")


def test_default_texts_stay_empty_so_that_they_follow_the_design(new):
    assert new.values["consent"] == new.values["debrief"] == [""]
    assert "how people learn" in new.by_id["id_consent"]["placeholder"]
    new.send(title="T", language="it", rademacher=["", ""])
    assert (saved().spec.consent, saved().spec.debrief) == ("", "")


def test_a_rule_is_checked_in_its_row_and_serves_as_a_task(new):
    rule = {"rule0-name": "big", "rule0-domain": "numbers", "rule0-attribute": "value"}
    page = new.send(title="T", tasks=["BIG"], **rule, **{"rule0-low": "many"})
    assert 'id="id_rule0-low_error"' in page.html
    assert (page.open_folds, page.errors) == (["tasks"], {})
    page = page.send(**{"rule0-low": "1000"})
    assert "runs from 1 to 321" in page.html
    page.send(**{"rule0-low": "200"})
    assert saved().spec.tasks == ["BIG"]
    assert saved().spec.rules == [
        {"name": "BIG", "domain": "numbers", "attribute": "value", "low": 200}
    ]


def test_a_frozen_design_takes_only_administrative_changes(client, make_study, sign_in):
    study = make_study(**EVERY_KEY | NO_RECRUITER)
    sign_in()
    before_the_join = Builder.at(client, study)
    Student(study).go_to("instructions")
    assert "design is fixed" in before_the_join.send(probes="7").errors["probes"][0]
    form = Builder.at(client, study)
    assert "probes" not in form.values
    form.send(title="Renamed", probes="7")
    assert saved().spec == replace(study.spec, title="Renamed")


def test_a_colleagues_change_is_not_overwritten_unawares(client, make_study, sign_in):
    study = make_study()
    sign_in()
    mine = Builder.at(client, study)
    Builder.at(client, study).send(probes="2")
    warned = mine.send(title="Mine")
    assert "has changed since" in warned.html
    assert saved().spec.probes == 2
    warned.send()
    assert (saved().title, saved().spec.probes) == ("Mine", 1)


def test_a_study_file_fills_in_the_form(make_study, new):
    spec = make_study(**EVERY_KEY).spec
    filled = new.send(study_file=upload("s.toml", write_study_file(spec)))
    assert Study.objects.count() == 1
    filled.send()
    assert saved().spec == replace(spec, slug="small-2")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("slug = 'a'\ntitle = 'b'\nprobs = 2", "Did you mean"),
        ("slug = 'a'\ntitle = b", "line 2"),
        ("#" * 500_001, "over the limit"),
    ],
    ids=["unknown key", "not TOML", "too large"],
)
def test_a_refused_study_file_keeps_the_typing(new, content, cause):
    page = new.send(title="Kept", study_file=upload("s.toml", content))
    assert cause in page.errors["study_file"][0]
    assert (page.values["title"], page.open_folds) == (["Kept"], ["file"])


def test_a_recruiters_study_waits_for_its_address_and_gives_the_link(client, new):
    new.send(title="T", recruiter="sona", open="")
    assert saved().state == "draft"
    form = Builder.at(client, saved())
    assert "no completion address" in form.html
    assert f"http://testserver{saved().join_path}?survey_code=%SURVEY_CODE%" in form.html
    form.send(completion_url=SONA, open="")
    assert saved().state == "open"


def test_the_length_follows_the_typing_and_says_when_it_is_unfinished(client, new):
    query = {"tasks": ["SSS", ""], "rademacher": "", "study_seconds": 11}
    page = client.get("/new-study/length/", query)
    # Two minutes outside the one block, which takes 5 + 11 + 10 × 6 + 4 + 40 seconds.
    assert page.context["estimate"]["minutes"] == 4
    assert "no estimate yet" in client.get("/new-study/length/", {"sizes": "3, x"}).text


def test_thousands_in_a_rule_are_not_read_as_decimals(new):
    rule = {"rule0-name": "BIG", "rule0-domain": "numbers", "rule0-attribute": "value"}
    page = new.send(title="T", tasks=["BIG"], **rule, **{"rule0-low": "4,000"})
    assert "Write 4000 or 4" in page.html
    assert not Study.objects.exists()


def test_a_studys_own_shared_file_leaves_its_secrets_alone(client, make_study, sign_in):
    study = make_study(**EVERY_KEY)
    sign_in()
    shared = client.get("/studies/small/study.toml").text
    Builder.at(client, study).send(study_file=upload("s.toml", shared)).send()
    assert saved().spec == study.spec
    Builder.at(client, study).send(study_file=upload("s.toml", "SEED = 5\n" + shared)).send()
    assert saved().spec == replace(study.spec, seed=5)


def test_a_contact_keeps_its_lines(new):
    toml = 'slug = "a"\ntitle = "A"\ncontact = "Dr Rossi\\nRoom 12\\nGenova"'
    page = new.send(study_file=upload("s.toml", toml))
    assert '<textarea name="contact"' in page.html  # a browser drops the breaks from an <input>
    page.send()
    assert saved().spec.contact == "Dr Rossi\nRoom 12\nGenova"


def test_a_line_break_stored_in_a_frozen_rule_does_not_block_other_edits(
    client, make_study, sign_in
):
    study = make_study(**EVERY_KEY | NO_RECRUITER)
    study.settings["rules"][0]["title"] = "One\u2028two"
    study.save()
    Student(study).go_to("instructions")
    sign_in()
    Builder.at(client, study).send(title="Renamed")
    assert saved().title == "Renamed"


@pytest.mark.parametrize("key", ["study_seconds", "sizes", "retention_days", "abandon_minutes"])
def test_an_emptied_field_is_asked_for_and_nothing_is_saved(client, make_study, sign_in, key):
    study = make_study(study_seconds=30, retention_days=7, abandon_minutes=2)
    sign_in()
    page = Builder.at(client, study).send(**{key: " "})
    assert saved().spec == study.spec
    assert list(page.errors) == [key]


def test_an_emptied_seed_and_short_name_do_as_their_hints_say(client, make_study, sign_in):
    study = make_study()
    sign_in()
    for _ in range(2):
        Builder.at(client, saved()).send(seed="", slug="")
        assert saved().slug == "a-small-study"
    assert saved().spec.seed != study.spec.seed


def test_a_file_with_no_words_loads_into_a_draft_with_struck_words(client, new):
    new.send(title="T", words_file=upload("n.csv", norms()), struck_words="babo")
    assert saved().spec.struck_words == ["babo"]
    Builder.at(client, saved()).send(study_file=upload("s.toml", "slug='s'\ntitle='S'")).send()
    assert (saved().title, saved().spec.words, saved().spec.struck_words) == ("S", "", [])


def test_every_page_gives_a_study_the_same_minutes(client, sign_in):
    sign_in()
    Builder.at(client).send(title="T", recruiter="prolific")
    design = client.get("/studies/t/design/").text
    stated = re.findall(r"(?:about|up to|takes|<b>) ?(\d+) min", design + saved().consent.text)
    assert stated == ["22"] * 3  # for the recruiter, beside the form, and at consent


def test_the_contact_is_asked_for_on_the_first_screen(new):
    assert 'name="contact"' in new.html.split('<details id="more"')[0]


def test_new_studies_shuffle_the_six_types_and_older_ones_keep_their_design(client, new):
    new.send(title="New", tasks=["SHJ2"])
    assert saved().spec.shuffle_features
    older = saved()
    del older.settings["shuffle_features"]
    older.save()
    Builder.at(client, older).send(title="Renamed")
    client.post("/studies/new/teach-again/")
    assert [study.spec.shuffle_features for study in Study.objects.all()] == [False, False]


@pytest.mark.parametrize(
    ("lines", "shuffled"),
    [
        ("", True),
        ("preset = 'class'", True),
        ("shuffle_features = false", False),
        ("format_version = 1", False),
        ("format_version = 1\nShuffle_Features = true", True),
    ],
)
def test_a_downloaded_file_keeps_its_design_and_a_written_one_is_new(lines, shuffled):
    text = f"slug = 's'\ntitle = 'S'\ntasks = ['SHJ2']\n{lines}"
    assert read_study_file(text.encode(), "s.toml").shuffle_features == shuffled


def test_only_a_study_file_offers_the_pilot_design(make_study, client, new):
    assert not re.search(r'name="preset" value="pilot"', new.html)
    spec = make_study(preset="pilot", state="draft").spec
    new.send(study_file=upload("s.toml", write_study_file(spec))).send(title="").send(title="T")
    assert saved().spec == replace(spec, slug="small-2", title="T")
    stored = Builder.at(client, saved())
    assert stored.values["preset"] == ["pilot"]
    stored.send()
    assert saved().spec == replace(spec, slug="small-2", title="T")
