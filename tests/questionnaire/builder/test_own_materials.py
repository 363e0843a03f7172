import io
from pathlib import Path

import pytest
from PIL import Image

from questionnaire.models import Picture
from tests.support.builder import Builder, norms, picture_uploads, saved, upload
from tests.support.students import Student

REAL_NORMS = Path(__file__).parents[4] / "shared" / "data"
LEGS = {"rule0-name": "LEGS", "rule0-domain": "pictures", "rule0-attribute": "legs", "rule0-low": 2}


def chosen_words():
    return set(saved().materials.get(name="words").items)


def act(client, **form):
    return client.post("/studies/t/words/", {"revision": saved().revision} | form, follow=True)


def test_words_are_read_struck_and_confirmed_before_opening(client, new):
    new.send(title="T", words_file=upload("n.csv", norms(600) + "\nbank (river),1"), open="")
    assert (new.went_to, saved().state) == ("/studies/t/words/", "draft")
    assert "not one plain word: 1" in client.get(new.went_to).text
    client.post("/studies/t/state/", {"state": "open"})
    assert saved().state == "draft"

    before, stale = chosen_words(), saved().revision
    page = act(client, strike=min(before), confirm="open")
    assert before - chosen_words() == {min(before)}
    assert {word for word, _ in page.context["new_words"]} == chosen_words() - before != set()
    act(client, confirm="open", revision=stale)
    assert not saved().words_confirmed

    act(client, restore=min(before))
    assert chosen_words() == before
    assert act(client, confirm="open").redirect_chain[-1][0] == "/studies/t/room/"
    Student(saved()).go_to("instructions")
    assert "design is fixed" in act(client, strike=min(before)).text
    assert chosen_words() == before


def test_striking_too_many_keeps_the_ticks(client, new):
    new.send(title="T", words_file=upload("n.csv", norms(20)))
    page = act(client, strike=sorted(chosen_words())[:6])
    assert "at least 16" in page.text
    assert page.text.count(" checked>") == 6


def test_unclear_columns_are_offered(new):
    page = new.send(title="T", words_file=upload("n.csv", norms(header="a,b")))
    assert page.html.count('<option value="b">') == 2
    page.send(word_column="a", rating_column="b", words_file=upload("n.csv", norms(header="a,b")))
    assert len(chosen_words()) == 40


def test_a_refused_file_names_its_row_and_is_not_quietly_done_without(new):
    page = new.send(title="Kept", words_file=upload("n.csv", norms() + "\nsun,high"))
    assert "row 42" in page.errors["words_file"][0]
    assert (page.values["title"], page.open_folds) == (["Kept"], ["words"])
    assert "Add the file n.csv" in page.send().errors["words_file"][0]
    page.send(drop_words="on")
    assert (saved().spec.words, len(chosen_words())) == ("", 321)


def test_a_study_file_asks_for_the_files_that_it_names(client, new):
    new.send(title="T", words_file=upload("old.csv", norms()))
    toml = "slug = 'x'\ntitle = 'X'\nwords = 'new.csv'\npictures = 'set.zip'"
    page = Builder.at(client, saved()).send(study_file=upload("s.toml", toml))
    assert page.open_folds == ["words", "pictures"]
    page = page.send()
    assert "new.csv" in page.errors["words_file"][0]
    assert "set.zip" in page.send(drop_words="on").errors["pictures_file"][0]


@pytest.mark.parametrize("name", ["glasgow_norms.csv", "ELIta_RAW.csv"])
def test_real_norms_work_as_they_are(client, new, name):
    if not (REAL_NORMS / name).exists():
        pytest.skip(f"{name} is not beside the checkout.")
    new.send(title="T", words_file=upload(name, (REAL_NORMS / name).read_bytes()))
    assert len(client.get(new.went_to).context["words"]) == 321


def test_pictures_and_a_rule_on_them_make_a_task(client, new):
    keys = {"tasks": ["LEGS"], "rademacher": ["RP"], "sizes": "3", "finish_early": "on"}
    new.send(title="T", pictures_file=picture_uploads(), open="", **keys, **LEGS)
    assert "p3.png</span><small>legs 3<" in client.get("/studies/t/pictures/").text
    student = Student(saved()).go_to("study")
    assert client.get(student.page.examples[0][0])["Content-Type"] == "image/webp"
    assert student.finish().row.finished_at


def test_a_picture_goes_with_the_last_study_that_uses_it(client, new):
    new.send(title="T", pictures_file=picture_uploads(4))
    client.post("/studies/t/copy/")
    Builder.at(client, saved()).send(pictures_file=picture_uploads(6))
    assert Picture.objects.count() == 6
    Builder.at(client, saved()).send(pictures_file=picture_uploads(2))
    assert Picture.objects.count() == 4
    client.post("/studies/t/delete/")
    assert Picture.objects.count() == 2
    Builder.at(client, saved()).send(drop_pictures="on")
    assert Picture.objects.count() == 0


@pytest.mark.parametrize("name", ["old.csv", "new.csv"])
def test_a_refused_file_is_taken_back_and_the_saved_words_stay(client, new, name):
    new.send(title="T", words_file=upload("old.csv", norms()))
    before = chosen_words()
    form = Builder.at(client, saved())
    page = form.send(words_file=upload(name, norms() + "\nsun,high"), word_column="word")
    assert 'name="take_back_words"' in page.html
    page.send(take_back_words="on", title="Kept")
    spec = saved().spec
    assert (spec.title, spec.words, spec.word_column) == ("Kept", "old.csv", "")
    assert chosen_words() == before


def test_a_new_scale_needs_the_pictures_again(client, new):
    new.send(title="T", pictures_file=picture_uploads())
    page = Builder.at(client, saved()).send(picture_scale="common")
    assert "choose the pictures again" in page.errors["picture_scale"][0]
    page.send(pictures_file=picture_uploads())
    assert saved().spec.picture_scale == "common"


def test_uneven_pictures_are_asked_about_in_a_study_stored_with_the_old_scale(client, new):
    def uneven():
        large = io.BytesIO()
        Image.effect_noise((900, 900), 80).save(large, "PNG")
        files = picture_uploads()
        replaced = next(file for file in files if file.name.endswith(".png"))
        return [upload(f.name, large.getvalue()) if f is replaced else f for f in files]

    new.send(title="T", picture_scale="each")
    Builder.at(client, saved()).send(title="Renamed")
    assert (saved().title, saved().spec.picture_scale) == ("Renamed", "each")
    page = Builder.at(client, saved()).send(pictures_file=uneven())
    assert "The pictures differ in size" in page.html
    assert not saved().spec.pictures
    page.send(pictures_file=uneven(), picture_scale="each")
    assert saved().spec.pictures


def test_a_doubtful_encoding_is_offered_as_a_menu(new):
    data = (norms() + "\nbebè,3").encode("cp1252")
    page = new.send(title="T", words_file=upload("n.csv", data))
    assert "bebè" in page.errors["encoding"][0]
    assert '<option value="Windows-1250">' in page.html
    page.send(encoding="Windows-1252", words_file=upload("n.csv", data))
    assert "bebè" in chosen_words()
