import io
from html import unescape
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from analysis.compare import uploads
from analysis.compare.origins import trials_to_pool
from analysis.models import UploadedExport
from humanlab import analyse, read_trials
from humanlab.backups.restoring import restore_backup
from humanlab.backups.writing import save_backup
from questionnaire.seating.withdrawal import withdraw
from questionnaire.studies.editing import delete_study
from tests.analysis.compare.conftest import exported, named

RELEASED = Path(__file__).parents[2] / "releases" / "1.0.0" / "export.zip"
HEADER = "kind,task,n,draw,side,participant,probe,label,response"
ROW = "stability,SSS,3,1,full,Ada,1,1,1"
FORMS = ["zip", "xlsx", "csv"]

pytestmark = pytest.mark.usefixtures("blank_figures")


def as_file(study, form):
    if form != "csv":
        return exported(study, form)
    with ZipFile(exported(study)) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("trials_data.csv"))
        return named(archive.read(name), "table.csv")


def upload(client, *files, **more):
    return client.post("/compare/choose/", {"exports": files, **more}, follow=True)


def kept_text():
    with ZipFile(io.BytesIO(UploadedExport.objects.get().content)) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode()


@pytest.mark.parametrize("form", FORMS)
def test_an_export_gives_its_studys_results_and_leaves_no_description(
    client, taught, sign_in, form
):
    theirs = taught("theirs", study_seconds=30)
    file, expected = as_file(theirs, form), analyse(trials_to_pool(theirs))
    delete_study(theirs, by="test")
    sign_in(taught("ours"))
    page = upload(client, file, study="ours")
    assert page.context["results"].groups[1].pooled == expected.pooled
    assert ("comes with no design" if form == "csv" else "45 in ours; 30 in theirs") in page.text
    assert "differ: ours has" not in page.text
    assert "Ada" not in kept_text()


def test_a_plain_table_is_kept_without_its_names(client, sign_in):
    sign_in()
    table = f"My class\n{HEADER.title()},mail\n{ROW},x@y".replace(",", ";")
    page = upload(client, named(table.encode(), "é" * 200 + ".CSV"))
    assert page.context["results"].estimates
    assert "Ada" not in kept_text()
    assert "x@y" not in kept_text()


@pytest.mark.parametrize("form", FORMS)
def test_an_export_of_a_study_on_this_server_is_refused(client, taught, sign_in, form):
    study = taught("secret", 6)
    file = as_file(study, form).read()
    withdraw(study, [study.participants.first().pk], by="test")
    sign_in(taught("other", 0))
    page = upload(client, named(file, f"sent.{form}"))
    assert "add you to its team" in page.text
    assert "secret" not in page.text
    sign_in(study)
    assert "Tick the study itself, secret" in upload(client, named(file, f"sent.{form}")).text
    assert not UploadedExport.objects.exists()


def test_two_exports_of_one_study_are_refused_and_one_file_is_kept_once(client, taught, sign_in):
    study = taught("theirs")
    first, second = exported(study).read(), exported(study, "xlsx")
    delete_study(study, by="test")
    sign_in()
    page = upload(client, named(first, "a.zip"), named(first, "b.zip"), second)
    assert "cannot be pooled with itself" in page.text
    assert UploadedExport.objects.count() == 2


def test_a_bad_file_is_refused_and_the_ticks_stay(client, taught, sign_in, monkeypatch):
    sign_in(taught("ours", 1))
    monkeypatch.setattr(uploads, "MAX_BYTES", 40_000)
    swollen = io.BytesIO()
    with ZipFile(swollen, "w", ZIP_DEFLATED) as archive:
        archive.writestr("data/trials_data.csv", "0" * 40_001)
    many = "".join(f"{ROW},{number}\n" for number in range(1000))
    files = {
        "large.zip is larger than 0.04 MB": named(b"0" * 40_001, "large.zip"),
        "trials_data.csv is larger than 0.04 MB": named(swollen.getvalue(), "swollen.zip"),
        "cut.zip is damaged": named(RELEASED.read_bytes()[:9000], "cut.zip"),
        "notes.txt is not a trials table": named(b"a,b\n1,2", "notes.txt"),
        "not one line of up to 100": named(f"{HEADER},study\n{ROW},{'x' * 101}".encode(), "a.csv"),
        "names 1,000 studies": named(f"{HEADER},study\n{many}".encode(), "many.csv"),
        "empty.csv is empty": named(b"", "empty.csv"),
    }
    page = upload(client, *files.values(), study="ours")
    assert [cause for cause in files if cause not in unescape(page.text)] == []
    assert page.text.count(" checked") == 1
    assert not UploadedExport.objects.exists()


@pytest.mark.both_databases
@pytest.mark.django_db(transaction=True)
def test_an_upload_is_its_owners_until_removed_and_outlasts_a_restore(client, sign_in, tmp_path):
    owner = sign_in()
    upload(client, named(RELEASED.read_bytes(), "released.zip"))
    number = UploadedExport.objects.get().pk
    saved = client.post("/compare/save/", {"upload": number, "title": "Kept"}).url
    save_backup(tmp_path / "backup.zip")
    restore_backup(tmp_path / "backup.zip")
    sign_in()
    assert "released.zip" not in client.get(f"/compare/?upload={number}").text
    client.post("/compare/remove/", {"upload": number})
    client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    results = client.get(saved).context["results"]
    assert results == analyse(read_trials(RELEASED))
    client.post("/compare/remove/", {"upload": number})
    assert "Left out: 1 study" in client.get(saved).text
    assert not UploadedExport.objects.exists()
