import errno
import json
from argparse import ArgumentParser
from zipfile import ZipFile

import pytest

from analysis.export import exporting
from humanlab.commands import export
from humanlab_core.errors import InputError
from tests.support.commands import command
from tests.support.sitting import sit


def run(out, *flags):
    export.add_arguments(parser := ArgumentParser())
    export.run(parser.parse_args(["small", "--out", str(out), *flags]))


def test_analyse_on_the_export_prints_what_results_prints(transactional_db, tmp_path, monkeypatch):
    def printed(line):
        return command(*line.split()).stdout

    monkeypatch.chdir(tmp_path)
    keys = 'slug = "a-b"\ntitle = "A"\nrehearsal = true\nsizes = [3]\nseed = 1'
    (tmp_path / "study.toml").write_text(keys)
    printed("createstudy study.toml")
    printed("simulate a-b --students 10 --learner noisy --dropout 0.3")
    assert "Students: 10 (simulated" in printed("export a-b --out out.zip")
    results = json.loads(printed("results a-b --json"))
    analysed = json.loads(printed("analyse out.zip --json"))
    assert results["estimates"]
    assert analysed == results


def test_descriptions_come_with_a_warning(make_study, tmp_path, capsys):
    sit(make_study())
    run(tmp_path / "plain.XLSX")
    assert capsys.readouterr().err == ""
    run(tmp_path / "words.zip", "--descriptions")
    assert "can name people" in capsys.readouterr().err


def test_pictures_go_in_a_zip_and_not_in_a_workbook(make_study, tmp_path):
    make_study()
    with pytest.raises(InputError, match="Choose the zip"):
        run(tmp_path / "out.xlsx", "--pictures")
    run(tmp_path / "out.zip", "--pictures")
    (written,) = tmp_path.iterdir()
    assert sum(name.endswith(".webp") for name in ZipFile(written).namelist()) == 321


@pytest.mark.parametrize(
    ("name", "cause"), [("out.csv", ".zip or .xlsx"), ("nowhere/out.zip", "nowhere is missing")]
)
def test_a_bad_destination_is_explained(make_study, tmp_path, name, cause):
    make_study()
    with pytest.raises(InputError, match=cause):
        run(tmp_path / name)


def test_an_export_cut_short_leaves_the_earlier_file_and_no_other(
    make_study, tmp_path, monkeypatch
):
    def fill_the_disk(dataset, out):
        out.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    make_study()
    monkeypatch.setitem(exporting.WRITERS, "zip", fill_the_disk)
    (tmp_path / "out.zip").write_bytes(b"earlier")
    with pytest.raises(OSError, match="No space"):
        run(tmp_path / "out.zip")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]
