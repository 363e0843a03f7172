"""The six types and a lab's own structure, from a stored study to every page and the export."""

import csv
import io
import re
import zipfile
from html import unescape

import pytest
from django.test import Client

from analysis import simulated
from analysis.compare.origins import trials_to_pool
from analysis.export.exporting import export_study
from analysis.paperwork.methods import methods_paragraph
from analysis.paperwork.preregistration.draft import draft
from analysis.queries import trials_of
from analysis.results.coding.true_rule import true_rule
from analysis.slides.deck import deck_of
from humanlab import read_trials
from humanlab_core.design.figure_wording import kinds_in_words
from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.errors import InputError
from humanlab_core.readers.own_materials import Uploads
from humanlab_core.readers.slim_exports import slim_export
from humanlab_core.stats.estimation import estimates
from humanlab_core.trials.combining import combine
from questionnaire.studies import editing, opening, revealing
from tests.analysis.own_result.test_own_result import shown
from tests.conftest import SMALL_STUDY
from tests.support import five_four
from tests.support.builder import Builder, saved, upload
from tests.support.five_four import DESIGN, LABELS, ROLES
from tests.support.sitting import sit
from tests.support.slides import slide_markup, slide_text
from tests.support.students import Student

BY = "test"
PAGES = [
    *("", "?curves=open&machine=oracle", "machines/"),
    *("attention/", "descriptions/", "guarantees/", "guarantees/version-space/"),
    *("preview/", "data/ethics-pack/", "data/methods/"),
]


def five_four_study(slug="five-four", keys=None, **columns):
    spec = parse_spec(SMALL_STUDY | DESIGN | {"slug": slug, "rehearsal": True} | (keys or {}))
    study = editing.create_study(spec, Uploads(pictures=five_four.files(**columns)), by=BY)
    editing.set_state(study, "open", by=BY, seen=opening.warnings(study))
    return study


def exported(study, path):
    with path.open("wb") as out:
        export_study(study, out, file_type=path.suffix[1:], by=BY)
    return path


def table(path, name):
    with zipfile.ZipFile(path) as archive:
        [member] = [each for each in archive.namelist() if each.endswith(f"{name}_data.csv")]
        return list(csv.DictReader(io.StringIO(archive.read(member).decode())))


def staff_pages(client, study):
    responses = {page: client.get(f"/studies/{study.slug}/{page}", follow=True) for page in PAGES}
    assert dict.fromkeys(PAGES, 200) == {p: r.status_code for p, r in responses.items()}
    return responses


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.usefixtures("quick_plans")
def test_the_six_types_from_draws_to_export(make_study, sign_in, client, tmp_path, shuffled):
    keys = {"tasks": ["SHJ1", "SHJ4", "SHJ6"], "rademacher": ["RF"], "probes": 6}
    study = make_study(**keys, rehearsal=True, shuffle_features=shuffled)
    simulated.simulate(study, 6, "oracle")
    assert {c.estimate for c in estimates(trials_of(study)) if c.measure == "error_both"} == {0}

    path = exported(study, tmp_path / "export.zip")
    kind_of = {}
    for row in table(path, "items"):
        kind_of[row["item"]] = kind_of.get(row["item"], "") + row["value"]
    kinds = {(row["participant"], row["block"]): row["kinds"] for row in table(path, "blocks")}
    for row in table(path, "trials") + table(path, "examples"):
        if row["task"] != "RF":
            is_positive = kind_of[row["item"]] in kinds[row["participant"], row["block"]].split()
            assert row["label"] == ("1" if is_positive else "-1")
    assert (len(set(kinds.values()) - {""}) > 3) == shuffled
    assert read_trials(path).tasks["SHJ4"].shj_type == "IV"

    revealing.reveal(study, by=BY)
    for student in study.participants.all():
        page, samples = Client().get(student.path).text, student.seat.draw.samples
        block = student.blocks.get(task="SHJ1")
        rule = kinds_in_words(samples[0].get("kinds", ["000", "001", "010", "011"]))
        assert f"<b>{block.positive_name}</b>: {rule}<" in page
        assert f"Group {block.positive_name}: {rule}." in true_rule(study, block)
    slides = slide_markup(study)
    assert "One feature decides" in slides["SHJ1-rule"]
    pictures = re.findall(r'src="/static/pictures/([^"]+)"', slides["SHJ6-examples"])
    assert len({kind_of[item] for item in pictures}) == 8
    assert "The published order, easiest first: I < IV < VI." in slide_text(slides["six-types"])
    for text in methods_paragraph(study), str(list(draft(study))):
        assert ("confounded" in text) == ("type I, triangles" in text) != shuffled

    sign_in(study)
    if shuffled:
        staff_pages(client, study)
    dashboard = unescape(client.get("/studies/small/").text)
    assert "<dd>I, IV, VI</dd>" in dashboard
    assert "<dd>I < IV < VI</dd>" in dashboard
    assert "Nosofsky" in dashboard
    assert ("how striking" in dashboard) != shuffled


def test_a_students_pages_give_away_no_kind_label_or_role(db):
    student = Student(five_four_study(keys={"tasks": ["MS", "SHJ2"], "recall": False}))
    pages = []
    for step in "ready", "study", "classify", "describe", "study", "classify":
        pages.append(student.go_to(step).page.html)
        if step == "classify":
            student.post(student.page.hidden | {k: v[0] for k, v in student.page.choices.items()})
    for secret in "SHJ", "s1110", "triangle", "filled", "transfer", "probe":
        assert secret not in "".join(pages)


@pytest.mark.usefixtures("quick_plans")
def test_the_five_four_set_from_draws_to_export(db, sign_in, client, tmp_path):
    study = five_four_study()
    simulated.simulate(study, 6, "nearest")
    cells = estimates(trials_of(study))
    assert {cell.measure for cell in cells} == {"stability", "training_error"}
    for file in "export.zip", "export.xlsx":
        assert estimates(read_trials(exported(study, tmp_path / file))) == cells

    path = tmp_path / "export.zip"
    assert {row["attribute"] for row in table(path, "items")} == {"d1", "d2", "d3", "d4"}
    rows = table(path, "labels")
    assert [(r["category"], r["role"]) for r in rows] == list(zip(LABELS, ROLES, strict=True))
    label_of = {row["item"]: row["label"] for row in rows}
    assert all(row["label"] == label_of[row["item"]] for row in table(path, "trials"))

    sign_in(study)
    pages = staff_pages(client, study)
    [by_item] = pages[""].context["item_tables"]
    shares = {row.name: [cell and cell.estimate for cell in row.shares] for row in by_item.rows}
    # Its four nearest examples, 1110, 1011, 1101 and 0111, are all of A.
    assert (by_item.positive, shares["s1111.png"]) == ("A", [1, None])
    assert (shares["s1110.png"], shares["s0000.png"]) == ([None, 1], [None, 0])
    assert "No bound is given for MS" in pages["guarantees/"].text
    assert "7 have no true label" in methods_paragraph(study)
    assert "logistic" not in str(list(draft(study)))
    assert "no right answer" in pages["data/ethics-pack/"].text

    revealing.reveal(study, by=BY)
    page = Client().get(study.participants.first().path).text
    assert shown(page) == [("MS", 0, 0)]
    assert "data-differing" in page
    assert "<li class=" not in page  # no tick and no cross
    assert "The two categories" in [slide.headline for slide in deck_of(study).slides]


def test_only_probes_with_a_label_count_in_a_score(db, sign_in, client):
    labels, keys = [*LABELS[:9], "A", "B", *LABELS[11:]], {"rademacher": ["RP"]}
    study = five_four_study(keys=keys, labels=labels, features=False)
    simulated.simulate(study, 6, "oracle")
    revealing.reveal(study, by=BY)
    page = Client().get(study.participants.first().path).text
    assert shown(page)[0] == ("MS", 2, 2)
    assert page.count("<b>100%</b>") == 4
    assert deck_of(study).slides
    sign_in(study)
    pages = staff_pages(client, study)
    assert {each.error for each in pages["attention/"].context["page"]} == {0}


def test_studies_whose_labels_differ_are_not_pooled(db, tmp_path):
    first = five_four_study("first")
    other_labels = five_four_study("second", labels=["B", *LABELS[1:]])
    other_roles = five_four_study("third", {"sizes": [5]}, roles=["neither", *ROLES[1:]])
    for seed, study in enumerate((first, other_labels, other_roles)):
        sit(study, seed)
    paths = [exported(first, tmp_path / file) for file in ("first.zip", "first.xlsx")]
    (tmp_path / "uploaded.zip").write_bytes(slim_export(paths[0], 10**7))
    for trials in map(read_trials, [*paths, tmp_path / "uploaded.zip"]):
        with pytest.raises(InputError, match="MS has two different rules"):
            combine([trials, trials_to_pool(other_labels)])
    differences = combine([trials, trials_to_pool(other_roles)]).differences
    assert "The pictures’ roles in MS differ between first and third." in differences


@pytest.mark.usefixtures("quick_plans")
def test_the_builder_takes_pictures_first_and_their_structure_later(client, sign_in):
    sign_in()
    files = five_four.files(labels=[*"111112222", *LABELS[9:]])
    Builder.at(client).send(title="5-4", pictures_file=[upload(*file) for file in files.items()])
    assert sum("is left out" in warning for warning in opening.warnings(saved())) == 2

    rule = {"rule0-name": "ms", "rule0-label_column": "category", "rule0-role_column": "role"}
    design = rule | {"tasks": ["MS"], "rademacher": [""], "sizes": "9"}
    refused = Builder.at(client, saved()).send(**design)
    assert "the column “role” allows 7 probes" in refused.html
    assert refused.open_folds == ["tasks"]
    refused.send(probes="7")
    assert saved().spec.rules == [five_four.RULE]
    assert not any("is left out" in warning for warning in opening.warnings(saved()))

    Builder.at(client, saved()).send(**{"rule0-label_column": "d1"})
    assert list(saved().materials.get().domain.attributes) == ["d2", "d3", "d4"]
    assert client.get(f"/planner/?study={saved().slug}").context["plan"]
