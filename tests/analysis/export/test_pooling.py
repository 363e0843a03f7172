"""Stored studies, their exports and their bare tables, pooled in every pairing."""

import csv
import json
from argparse import ArgumentParser
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.compare.origins import origin_of, trials_to_pool
from analysis.compare.uploads import add_upload
from humanlab import analyse, read_trials, replay
from humanlab.backups.restoring import restore_backup
from humanlab.commands import analyse as analyse_command
from humanlab.commands import results as results_command
from humanlab_core.design.origins import design_differences
from humanlab_core.errors import InputError
from humanlab_core.trials.combining import combine
from questionnaire.models import Study
from tests.support.sitting import sit

RELEASED = Path(__file__).parents[2] / "releases" / "1.0.0" / "export.zip"
SMALL = {"preset": "class", "tasks": ["SSS", "SWD"], "sizes": [3, 5], "rehearsal": True, "seed": 1}


def taught(study, seeds):
    for seed in seeds:
        sit(study, seed)
    return study


def as_table(rows, path):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_a_study_is_known_in_every_form(make_study, export, tmp_path):
    study = taught(make_study(**SMALL), range(4))
    early = export(study)
    taught(study, range(4, 7))
    files = [early.path, export(study).path, export(study, "xlsx").path]
    files.append(as_table(early.table("trials")[::-1], tmp_path / "renamed.csv"))
    forms = [trials_to_pool(study), trials_to_pool(study), *map(read_trials, files)]
    for place, first in enumerate(forms):
        for second in forms[:place]:
            with pytest.raises(InputError, match="cannot be pooled with itself"):
                combine([first, second])
    assert (
        design_differences(dict(zip("abcdef", (each.origin for each in forms), strict=True))) == []
    )


def test_the_halves_of_an_export_give_its_estimates(make_study, export, tmp_path):
    whole = export(taught(make_study(**SMALL), range(8)))
    rows = whole.table("trials")
    draws = sorted({row["draw"] for row in rows})
    halves = [
        as_table([row for row in rows if row["draw"] in draws[half::2]], tmp_path / f"{half}.csv")
        for half in (0, 1)
    ]
    pooled, own = analyse(read_trials(halves)), analyse(read_trials(whole.path))
    assert (pooled.estimates, pooled.pooled, pooled.findings) == (
        own.estimates,
        own.pooled,
        own.findings,
    )


def test_namesakes_with_one_seed_pool_and_their_differences_are_told(make_study, export):
    first = taught(make_study(**SMALL), range(4))
    old = export(first).path
    first.slug = "moved"
    first.save()
    changes = {"study_seconds": 30, "language": "it", "question_display": "together"}
    new = export(taught(make_study(**SMALL | changes), range(4, 8)), "xlsx").path
    trials = read_trials([new, old])
    assert trials.study_names == (f"small ({new.name})", f"small ({old.name})")
    topics = [sentence.partition(":")[0] for sentence in trials.differences]
    assert topics == [
        "Students’ language",
        "Questions come",
        "Seconds to study",
        "The words differ",
    ]
    assert f"The designs differ. Seconds to study: 30 in small ({new.name}); 45 in" in " ".join(
        analyse(trials).warnings
    )


def test_an_export_of_the_first_release_pools_with_a_study_of_today(make_study, export):
    study = taught(make_study(**SMALL | {"language": "it"}), range(4))
    stored, released = trials_to_pool(study), read_trials(RELEASED)
    assert "words" in origin_of(study).items
    results = analyse(combine([released, stored]), "study")
    assert results == analyse(read_trials([RELEASED, export(study).path]), "study")
    assert [group.name for group in results.groups] == ["release", "small"]
    told = " ".join(results.warnings)
    assert "Questions come: “All on one page” in release; “One at a time” in small." in told
    assert "words differ" not in told


def test_a_file_given_twice_or_past_a_lower_limit_is_refused(tmp_path):
    (tmp_path / "copy.zip").write_bytes(RELEASED.read_bytes())
    for other, cause in (RELEASED, "given twice"), (tmp_path / "copy.zip", "is a copy of"):
        with pytest.raises(InputError, match=cause):
            read_trials([RELEASED, other])
    with pytest.raises(InputError, match=r"larger than 0.01 MB"):
        read_trials(RELEASED, max_bytes=10_000)


def test_both_commands_compare_alike(make_study, export, tmp_path, capsys):
    def printed(command, *arguments):
        parser = ArgumentParser()
        command.add_arguments(parser)
        command.run(parser.parse_args([*map(str, arguments), "--by", "study", "--json"]))
        return json.loads(capsys.readouterr().out)

    studies = [taught(make_study(slug, **SMALL), (k, k + 1)) for slug, k in (("b", 0), ("a", 2))]
    stored = printed(results_command, "b", "a")
    assert [group["name"] for group in stored["groups"]] == ["b", "a"]
    files = (export(study).path for study in studies)
    assert printed(analyse_command, *files, "--figure", tmp_path / "groups.svg") == stored
    assert "a minus b" in (tmp_path / "groups.svg").read_text()
    with pytest.raises(InputError, match=r"^a is given twice"):
        printed(results_command, "a", "A")


def test_the_identifier_needs_what_no_export_holds(make_study, export):
    study = make_study()
    given = json.loads(export(study).files["dataset_description.json"])["identifier"]
    assert given == origin_of(Study.objects.get()).identifier
    study.join_code = "OTHER1"  # all else, the id and the date included, is guessed right
    assert origin_of(study).identifier != given


def test_an_export_with_the_short_identifier_never_pools_with_a_new_one(transactional_db, export):
    release = RELEASED.parents[1] / "1.1.0"
    restore_backup(release / "backup.zip")
    with pytest.raises(InputError, match="pooled with itself"):
        read_trials([release / "export.zip", export(Study.objects.get()).path])
    sent = SimpleUploadedFile("old.zip", (release / "export.zip").read_bytes())
    with pytest.raises(InputError, match="a study on this server"):
        add_upload(sent, by=User.objects.create(username="colleague"))


def test_a_machine_pools_with_machines_but_not_with_simulated_students(tmp_path):
    for learner in "nearest", "guesser":
        replay(RELEASED, learner).save_trials(tmp_path / f"{learner}.csv")
    with pytest.raises(InputError, match=r"guesser\.csv holds a machine’s answers"):
        read_trials([RELEASED, tmp_path / "guesser.csv"])
    assert len(read_trials(sorted(tmp_path.glob("*.csv"))).study_names) == 2


def test_a_workbook_keeps_settings_that_are_too_long_for_a_cell(make_study, export):
    conditions = [{"name": name, "instructions": f'{name} "é" ' * 820} for name in "abcdef"]
    study = taught(make_study(conditions=conditions), range(2))
    settings = read_trials(export(study, "xlsx").path).origin.settings
    assert len(json.dumps(study.spec.conditions, ensure_ascii=False)) > 32_767
    assert settings["conditions"] == study.spec.conditions
